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
  | "disk-full"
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

/** The library's home would not let Carrel in. That may pass, and says nothing of what was being asked for. */
export class HomeRefusal extends CarrelError {
  constructor(happened: string, remedy: string) {
    super("not-allowed", happened, remedy);
  }
}

/** Whether an error is about what she asked, and so is her answer. Any other leaves the work to be tried again. */
export function isAboutTheRequest(error: unknown, ...alsoCodes: ErrorCode[]): error is CarrelError {
  if (!(error instanceof CarrelError) || error instanceof HomeRefusal) return false;
  return error.isBadInput || alsoCodes.includes(error.code);
}

/** The index was found damaged or gone in the middle of some work, so nothing that was read from it can be trusted. */
export class IndexLost extends CarrelError {
  constructor() {
    const happened = "Carrel's index of this library was damaged or deleted while it was in use.";
    super("busy", happened, "What was recorded is safe. Do this again, and the index is made afresh.");
  }
}

/** A write that the system refused for want of room, in words. Any other error is returned as it is. */
export function withDiskAdvice(error: unknown): unknown {
  const remedy = "What was recorded is safe. Make room, and run this again.";
  if (["ENOSPC", "EDQUOT", "EFBIG"].includes(systemCode(error) ?? ""))
    return new CarrelError("disk-full", "The disk is full.", remedy, { cause: error });
  // SQLite is not told why a write failed.
  if (/^(disk I\/O error|database or disk is full)$/.test(messageOf(error))) {
    const happened = "Carrel's index could not be written, most likely because the disk is full.";
    return new CarrelError("disk-full", happened, remedy, { cause: error });
  }
  return error;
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
