import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { CarrelError } from "../../base/core/errors.ts";
import { addressOfRemote } from "../../base/forge/address.ts";
import { BackupRemote } from "../../base/git/backup-remote.ts";
import { pathInFileUrl } from "../../base/git/file-url.ts";
import { gitAuthorization, tokenFor } from "../../kernel/library/credentials.ts";
import type { Library } from "../../kernel/library/library.ts";
import { type DestinationKind, shown } from "./destinations.ts";

/** Git and rclone both take `name:` for somewhere else, unless it is a drive letter. */
const ELSEWHERE = process.platform === "win32" ? /^([^/\\]{2,})?:/ : /^[^/]*:/;
const GIT_ADDRESS = /^(?:(?:https?|ssh):\/\/[^\s?#]+|[\w.@-]+:(?!:|\/\/)\S+)$/i;

/** An address as it is kept, with a folder made absolute. No refusal repeats it, since it may hold a password. */
export function readAddress(kind: DestinationKind, typed: string, cwd: string): string {
  const text = pathInFileUrl(typed.trim()) ?? typed.trim();
  const refuse = (problem: string): CarrelError =>
    new CarrelError(
      "bad-input",
      `The address of the ${kind} ${problem}.`,
      kind === "backup"
        ? "Give a folder, or the https or ssh address of a private git repository."
        : "Give a folder, or REMOTE:FOLDER with a remote that `rclone config` has set up.",
    );
  if (!text) throw refuse("is empty");
  if (/^[-~]|\p{Cc}/u.test(text)) throw refuse("starts with - or ~, or holds a line break");
  if (!ELSEWHERE.test(text)) return resolve(cwd, text);
  const usable =
    kind === "backup"
      ? GIT_ADDRESS.test(text) && (!text.includes("://") || URL.canParse(text))
      : /^[^:,=]+:(?!\/\/)/.test(text);
  if (!usable) throw refuse("is not of a form that Carrel takes");
  return text;
}

/** What lies in the library, or is its home, is lost with it. */
export async function refuseOwnPlace({ repository }: Library, address: string): Promise<void> {
  const origin = await repository.origin();
  const fromLibrary = isAbsolute(address) ? relative(repository.dir, real(address)) : "..";
  const inside = fromLibrary.split(sep)[0] !== ".." && !isAbsolute(fromLibrary);
  if (!inside && !(origin && identity(origin) === identity(address))) return;
  throw new CarrelError(
    "bad-input",
    `${shown(address)} is ${inside ? "inside the library" : "the library's own home"}.`,
    "Name a place apart from it.",
  );
}

/** It signs in with the password in the address; or on github.com with her token; or as her git does. */
export async function backupAt({ machine }: Library, address: string): Promise<BackupRemote> {
  if (!/^https?:/i.test(address)) return new BackupRemote(address, null);
  const { username, password } = new URL(address);
  if (password) {
    const pair = Buffer.from(percentDecoded(`${username}:${password}`));
    return new BackupRemote(shown(address), `Basic ${pair.toString("base64")}`);
  }
  const site = !username && address.startsWith("https:") && addressOfRemote(address);
  const token = site && (await tokenFor(site, machine));
  return new BackupRemote(address, token ? gitAuthorization(token) : null);
}

function identity(address: string): string {
  const path = pathInFileUrl(address) ?? address;
  if (isAbsolute(path)) return real(path);
  return path
    .toLowerCase()
    .replace(/^(\w+:\/\/)?([^/]*@)?/, "")
    .replace(":", "/")
    .replace(/(\.git)?\/*$/, "");
}

function real(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(real(dirname(path)), basename(path));
}
