import { DAMAGES } from "./disk.ts";
import { CALL_FAILURES, FAILURES, READ_FAILURES } from "./schedule.ts";

function family(name: string, kinds: readonly string[]): string[] {
  return kinds.map((kind) => `${name}: ${kind}`);
}

/** Every kind of fault and deed. Each is counted when it comes about, and not when it is planned. */
export const KINDS = [
  ...family("write", [...FAILURES, "hang-up", "rate-limit", "held up"]),
  ...family("read", [...READ_FAILURES, "held up"]),
  ...family("later page", ["served", ...READ_FAILURES, "held up"]),
  ...family("fetch", [...READ_FAILURES, "held up"]),
  ...family("model", [...CALL_FAILURES, "held up"]),
  ...family("full disk", ["git", "Carrel's own files"]),
  ...family("index", DAMAGES),
  ...family("clock", ["forward", "back", "claims run out"]),
  ...family("people", [
    "open",
    "comment",
    "edit",
    "delete",
    "merge",
    "close",
    "review",
    "drop",
    "drop and merge",
  ]),
  ...family("people", ["upload", "sitting", "table", "reread"]),
];

/** What happened: a line for each deed, run, write and fault, and how often each kind came about. */
export class Story {
  readonly lines: string[] = [];
  readonly tally: Record<string, number> = {};
  /** How many runs are under way. */
  depth = 0;

  tell(line: string): void {
    this.lines.push(`${"    ".repeat(this.depth)}${line}`);
  }

  count(kind: string): void {
    if (!KINDS.includes(kind)) throw new Error(`${kind} is not among the kinds.`);
    this.tally[kind] = (this.tally[kind] ?? 0) + 1;
  }

  strike(kind: string, line: string): void {
    this.count(kind);
    this.tell(`${line}  <- ${kind}`);
  }
}
