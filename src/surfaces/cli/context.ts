import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { decodeText } from "../../base/core/decode.ts";
import { CarrelError, systemCode } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Session } from "../../kernel/operations/session.ts";
import { onInterruption } from "./interruption.ts";
import type { Terminal } from "./terminal.ts";

/** What every command is given: the global options, and ways to the library and to the person. */
export class Context {
  readonly terminal: Terminal;
  readonly machine: Machine;
  readonly cwd: string;
  folder: string;
  model: string | undefined;
  exitCode = 0;
  readonly interruption = new AbortController();

  constructor(terminal: Terminal, machine: Machine, cwd: string) {
    this.terminal = terminal;
    this.machine = { ...machine, interrupted: this.interruption.signal };
    this.cwd = cwd;
    this.folder = cwd;
  }

  async withLibrary(work: (library: Library) => Promise<void>): Promise<void> {
    const { openLibrary } = await import("../../kernel/library/locate.ts");
    const library = await openLibrary(this.folder, this.machine);
    const { hasCallsUnderWay } = await import("../../kernel/library/ledger.ts");
    const forget = onInterruption(
      () => this.interruption.abort(),
      () => hasCallsUnderWay(library),
    );
    try {
      for (const { message } of library.main.rules.faults()) {
        this.terminal.warn(`${message} Its last good version stays in force until you mend it and commit.`);
      }
      if (library.mainIsRewritten) {
        this.terminal.warn(
          (await import("../../kernel/proposals/rewritten-main.ts")).rewriteWarning(library),
        );
      } else if (library.forge && !library.mainIsApproved) {
        this.terminal.warn(
          "The latest changes to main are not yet known to be an administrator's, so they are not in force.",
        );
      }
      await work(library);
    } finally {
      forget();
      await library.close();
    }
  }

  /** For commands that write. */
  withSession(work: (session: Session) => Promise<void>): Promise<void> {
    return this.withLibrary(async (library) => {
      const { sessionIn } = await import("../../kernel/operations/session.ts");
      const { uncommittedRules } = await import("../../kernel/library/work-tree.ts");
      for (const advice of await uncommittedRules(library.repository)) this.terminal.warn(advice);
      await work(await sessionIn(library, (message) => this.terminal.progress(message)));
      const { SECRET_REMOVED } = await import("../../kernel/library/pasted-secrets.ts");
      for (const { kind, turn, message } of library.state.findings.among([...library.raised])) {
        const isUnderResponse = library.state.turns.get(turn ?? "")?.response && !this.terminal.json;
        if (kind === SECRET_REMOVED && !isUnderResponse) this.terminal.warn(message);
      }
      const { untoldLapses } = await import("../../features/backup/lapses.ts");
      for (const { problem, remedy } of untoldLapses(library)) this.terminal.warn(`${problem} ${remedy}`);
      const advice = await library.home.syncWorkTree();
      if (advice) this.terminal.warn(advice);
      await library.repository.tidy();
    });
  }

  /** `-` is standard input. */
  async read(file: string): Promise<Buffer> {
    if (file === "-") return buffer(this.terminal.streams.stdin);
    return readFile(resolve(this.cwd, file)).catch((error: unknown) => {
      const happened = { ENOENT: `There is no ${file}.`, EISDIR: `${file} is a folder.` }[
        systemCode(error) ?? ""
      ];
      throw new CarrelError(
        "bad-input",
        happened ?? `${file} cannot be read.`,
        "Name a file that you can read.",
      );
    });
  }

  async readText(file: string): Promise<string> {
    const bytes = await this.read(file);
    const text = bytes.length === 0 ? "" : decodeText(bytes)?.text;
    if (text === undefined)
      throw new CarrelError("bad-input", `${file} is not text.`, "Save it as plain text.");
    return text;
  }

  /** The one argument of a command, or with `--batch`, each line of a file that is not blank. */
  async oneOrBatch(argument: string | undefined, batch: string | undefined, what: string): Promise<string[]> {
    if (batch !== undefined && argument === undefined) {
      return (await this.readText(batch)).split(/\r\n|\r|\n/).filter((line) => line.trim());
    }
    const text = argument === "-" ? await this.readText("-") : argument;
    if (batch === undefined && text?.trim()) return [text];
    throw new CarrelError("usage", `Give ${what}, or --batch FILE with one on each line.`, "");
  }
}
