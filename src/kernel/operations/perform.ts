import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { CarrelError } from "../../base/core/errors.ts";
import type { Piece } from "../agents/calling/context.ts";
import { keepUnrecorded } from "../agents/calling/unrecorded.ts";
import type { Sources } from "../agents/sources.ts";
import { disclosed, type Reader } from "../disclosure/disclose.ts";
import type { Library } from "../library/library.ts";
import { openLibrary } from "../library/locate.ts";
import { rewriteWarning } from "../proposals/rewritten-main.ts";
import { RECORD_BRANCH } from "../record/paths.ts";
import type { Contexts, Operation, OperationCall, Surface } from "./operation.ts";

const READERS: Record<Surface, Reader> = {
  cli: "person",
  web: "person",
  api: "person",
  slash: "record",
  mcp: "agent",
  tool: "agent",
};

/** An operation's result as its reader may have it. */
export interface Performed {
  value: unknown;
  /** Empty unless it was asked for. */
  text: string | Buffer;
  /** For a model, from an operation that has passages for it to cite. */
  pieces?: Piece[] | undefined;
  exit: number;
}

type Given = OperationCall & Partial<Omit<Contexts["assistant"], "library"> & Contexts["reader"]>;

export function readerAt({ surface }: Pick<OperationCall, "surface">): Reader {
  return READERS[surface];
}

/** A call from a surface that has no terminal. */
export function callFrom(
  given: Pick<OperationCall, "surface" | "machine"> & Partial<OperationCall>,
): OperationCall {
  const cwd = given.cwd ?? process.cwd();
  const read = (file: string): Promise<Buffer> => readFile(resolve(cwd, file));
  const silent = { progress() {}, warn() {}, tell() {}, ask: null };
  return { folder: cwd, cwd, model: undefined, read, ...silent, ...given };
}

/** Opens as much as the operation needs, and runs it. `hold` is told of the library for as long as that is open. */
export async function perform(
  operation: Operation,
  call: OperationCall,
  input: unknown,
  options: { text: boolean; hold?(library: Library): () => void },
): Promise<Performed> {
  const { needs, on } = operation;
  if (needs === "machine") return performWith(operation, call, input, options);
  const work = async (library: Library): Promise<Performed> => {
    const release = options.hold?.(library);
    try {
      if (needs === "reader" || needs === "library")
        return await despiteLostIndex(library, () =>
          performWith(operation, { ...call, library }, input, options),
        );
      const { withSession } = await import("./session.ts");
      return await withSession(call, library, (session) =>
        performWith(operation, { ...call, library, session }, input, options),
      );
    } finally {
      release?.();
    }
  };
  return withLibrary(call, work, on.cli?.light);
}

/** Work that has added nothing to the record can be done again unasked. */
async function despiteLostIndex<Result>(library: Library, work: () => Promise<Result>): Promise<Result> {
  const before = library.home.tip(RECORD_BRANCH);
  try {
    return await work();
  } catch (error) {
    if (library.home.tip(RECORD_BRANCH) !== before) throw error;
    await library.recoverFrom(error);
    keepUnrecorded(library.state);
    return work();
  }
}

/** For a surface that has the library open already. Every result leaves by way of this function. */
export async function performWith(
  operation: Operation,
  given: Given,
  written: unknown,
  options: { text: boolean; sources?: Sources },
): Promise<Performed> {
  const { library } = given;
  let isVerbatim = false;
  const shown = <Value>(value: Value): Value => (!library || isVerbatim ? value : disclosed(library, value));
  try {
    const input = inputOf(operation, written);
    isVerbatim =
      readerAt(given) === "person" && (operation.verbatim === true || operation.verbatim?.(input) === true);
    const { context, result } = await runAsAllowed(operation, given, input);
    const value = operation.json ? operation.json(result) : result;
    const pieces = (options.sources && operation.labelled?.(result, options.sources, context))?.map(
      (piece) => (typeof piece === "string" ? shown(piece) : piece),
    );
    const text = options.text && !pieces ? await operation.text?.(result, context, input) : "";
    return { value: shown(value), text: shown(text ?? ""), pieces, exit: operation.exit?.(result) ?? 0 };
  } catch (error) {
    // A refusal repeats what was asked for, and the names that come near it.
    throw error instanceof CarrelError && shown(error.message) !== error.message
      ? new CarrelError(error.code, shown(error.message), "")
      : error;
  }
}

async function runAsAllowed(
  operation: Operation,
  given: Given,
  input: Record<string, unknown>,
): Promise<{ context: OperationCall; result: unknown }> {
  if (operation.needs !== "administrator")
    return { context: given, result: await operation.run(given, input) };
  const context = given as Contexts["session"];
  if (!context.session.administrator && operation.otherwise)
    return { context, result: await operation.otherwise(context, input) };
  const administrator = await (await import("./session.ts")).administratorOf(context.session);
  return { context, result: await operation.run({ ...context, administrator }, input) };
}

function inputOf({ input }: Operation, written: unknown): Record<string, unknown> {
  const { success, data, error } = input.safeParse(written);
  if (success) return data;
  const [{ path = [], message = "" } = {}] = error.issues;
  if (path.length === 0) throw new CarrelError("usage", "That cannot be done as it was asked.", message);
  throw new CarrelError("usage", `Carrel cannot use what was given as "${String(path[0])}".`, message);
}

/** Opens the library for some work, and first says what is wrong with it. */
export async function withLibrary<Result>(
  { folder, machine, warn }: OperationCall,
  work: (library: Library) => Result | Promise<Result>,
  light: boolean = false,
): Promise<Result> {
  const library = await openLibrary(folder, machine, light);
  try {
    for (const { message } of await despiteLostIndex(library, async () => library.main.rules.faults()))
      warn(`${message} Its last good version stays in force until you mend it and commit.`);
    if (library.mainIsRewritten) warn(rewriteWarning(library));
    else if (library.forge && !library.mainIsApproved)
      warn(
        "The latest changes to main are not yet known to be an administrator's, so they are not in force.",
      );
    return await work(library);
  } finally {
    await library.close();
  }
}
