import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { CarrelError, systemCode } from "../core/errors.ts";
import { readJson } from "../core/hash.ts";
import { type Machine, secretsOf } from "../core/machine.ts";

const NO_SUCH_FOLDER = "3";
const Listing = z.array(z.object({ Path: z.string(), IsDir: z.boolean() }));

/** One folder that rclone can reach. */
export class RcloneFolder {
  private readonly address: string;
  private readonly scratch: string;
  private readonly env: Machine["env"];

  /** `scratch` is a private folder that the caller removes. */
  constructor(address: string, machine: Machine, scratch: string) {
    this.address = address;
    this.scratch = scratch;
    const secrets = secretsOf(machine);
    const harmless = Object.entries(machine.env).filter(
      ([name, value]) => !/^(CARREL|INPUT)_/.test(name) && !secrets.includes(value?.trim() ?? ""),
    );
    this.env = Object.fromEntries(harmless);
    if (machine.env.CARREL_RCLONE_CONFIG?.trim()) {
      this.env.RCLONE_CONFIG = join(scratch, "rclone.conf");
      writeFileSync(this.env.RCLONE_CONFIG, machine.env.CARREL_RCLONE_CONFIG, { mode: 0o600 });
    }
  }

  /** What it holds, down to a depth. A folder's path ends in a slash. */
  async list(depth: number): Promise<string[]> {
    const flags = ["--recursive", `--max-depth=${depth}`, "--no-modtime", "--no-mimetype"];
    const output = await this.run(["lsjson", ...flags, "--", this.address], { mayBeAbsent: true });
    const listing = output ? readJson(output, Listing) : [];
    if (!listing) throw failure("its listing could not be read");
    return listing.map(({ Path, IsDir }) => `${Path.normalize()}${IsDir ? "/" : ""}`);
  }

  read(name: string): Promise<Buffer | null> {
    return this.run(["cat", "--", `${this.address.replace(/(?<![:/])$/, "/")}${name}`]);
  }

  /** Makes each of `paths` as it is in `source`, or deletes it if it is not there. It touches no other file. */
  async sync(source: string, paths: string[]): Promise<void> {
    const list = join(this.scratch, "paths");
    writeFileSync(list, paths.map((path) => `${path}\n`).join(""));
    // What is taken out for privacy must not live on in Google Drive's bin.
    const flags = ["--checksum", "--drive-use-trash=false", "--files-from-raw", list];
    await this.run(["sync", ...flags, "--", source, this.address]);
  }

  private run(args: string[], { mayBeAbsent = false } = {}): Promise<Buffer | null> {
    const { env } = this;
    if (!env.PATH) return Promise.reject(notInstalled());
    const options = { env, encoding: "buffer", maxBuffer: 2 ** 28, windowsHide: true } as const;
    return new Promise((resolve, reject) => {
      execFile("rclone", ["--ask-password=false", "--quiet", ...args], options, (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (systemCode(error) === "ENOENT") reject(notInstalled());
        else if (mayBeAbsent && systemCode(error) === NO_SUCH_FOLDER) resolve(null);
        else reject(failure(stderr.toString().trim().split("\n").at(-1) || "it gave no reason"));
      }).stdin?.end();
    });
  }
}

function notInstalled(): CarrelError {
  return new CarrelError(
    "not-found",
    "The reading copy needs rclone, which is not installed.",
    "Install it from https://rclone.org/install/, and run `rclone config` to connect it to your drive.",
  );
}

function failure(words: string): CarrelError {
  const said = words
    .replace(/^[\d/]+ [\d:]+ (\w+ ?: )?/, "")
    .replace(/(https?:\/\/[^\s?"]*)\?[^\s"]*/g, "$1");
  return new CarrelError(
    "home-unreachable",
    `The reading copy could not be reached. rclone said: ${said.slice(0, 400).replace(/\.$/, "")}.`,
    "`rclone listremotes` shows the names that it knows, and `rclone config` signs in again.",
  );
}
