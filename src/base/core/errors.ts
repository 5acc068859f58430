/** Failures that are the caller's to mend. The command line exits with 2 for these. */
const INPUT_CODES = [
  "usage",
  "bad-input",
  "over-limit",
  "not-found",
  "not-a-library",
  "not-allowed",
  "bad-governance",
] as const;

export type ErrorCode =
  | (typeof INPUT_CODES)[number]
  | "newer-format"
  | "record-damaged"
  | "record-rewritten"
  | "home-unreachable"
  | "busy"
  | "interrupted"
  | "conflict"
  | "git-failed"
  | "forge-failed"
  | "rate-limited"
  | "model-failed"
  | "over-budget"
  | "internal";

/** A failure with a code for programs and, for people, what happened and what to do next. */
export class CarrelError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, happened: string, remedy: string, options?: ErrorOptions) {
    super(`${happened} ${remedy}`.trim(), options);
    this.name = "CarrelError";
    this.code = code;
  }

  get isBadInput(): boolean {
    return isInputCode(this.code);
  }
}

/** The library is already as it was asked to be. For a slash command this is the answer, and no failure. */
export class AlreadyDone extends CarrelError {
  constructor(words: string) {
    super("bad-input", words, "");
  }
}

/** A slash command that was written wrongly. */
export function misuse({ name, takes }: { name: string; takes: string }, happened: string): CarrelError {
  return new CarrelError("usage", happened, `Write \`/${name} ${takes}\`.`);
}

export function isInputCode(code: string): code is (typeof INPUT_CODES)[number] {
  return (INPUT_CODES as readonly string[]).includes(code);
}

export function messageOf(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error
    ? String(error.message)
    : String(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : undefined;
}
