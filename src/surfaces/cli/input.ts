import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { decodeText } from "../../base/core/decode.ts";
import { CarrelError, systemCode } from "../../base/core/errors.ts";
import { inMib, LIMITS } from "../../base/core/limits.ts";
import type { OperationCall } from "../../kernel/operations/operation.ts";
import type { Streams } from "./terminal.ts";

/** `-` is standard input. */
export async function readInput({ stdin }: Streams, cwd: string, file: string): Promise<Buffer> {
  const tooLarge = (): CarrelError =>
    new CarrelError(
      "over-limit",
      `${file === "-" ? "The input" : file} is over the limit of ${inMib(LIMITS.wholeFileBytes)}.`,
      "Give it in parts.",
    );
  // A pipe or a device has no size until it has been read.
  const read = async (): Promise<Buffer> => {
    if (file !== "-" && (await stat(resolve(cwd, file))).size > LIMITS.wholeFileBytes) throw tooLarge();
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of file === "-" ? stdin : createReadStream(resolve(cwd, file))) {
      chunks.push(Buffer.from(chunk));
      bytes += Buffer.byteLength(chunk);
      if (bytes > LIMITS.wholeFileBytes) throw tooLarge();
    }
    return Buffer.concat(chunks);
  };
  return read().catch((error: unknown) => {
    if (error instanceof CarrelError) throw error;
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

/** The one argument of a command, or with `--batch`, each line of a file that is not blank. */
export async function oneOrBatch(
  { read }: OperationCall,
  argument: unknown,
  batch: unknown,
  wanted: string,
): Promise<string | string[]> {
  const readText = async (file: string): Promise<string> => {
    const bytes = await read(file);
    const text = bytes.length === 0 ? "" : decodeText(bytes)?.text;
    if (text === undefined)
      throw new CarrelError("bad-input", `${file} is not text.`, "Save it as plain text.");
    return text;
  };
  if (typeof batch === "string" && argument === undefined)
    return (await readText(batch)).split(/\r\n|\r|\n/).filter((line) => line.trim());
  const text = argument === "-" ? await readText("-") : argument;
  if (batch === undefined && typeof text === "string" && text.trim()) return text;
  throw new CarrelError("usage", `Give ${wanted}, or --batch FILE with one on each line.`, "");
}

/** Reads one line from the terminal without showing it. */
export function askSecret({ stdin, stderr }: Streams, question: string): Promise<string> {
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: stdin, output: unseen, terminal: true, historySize: 0 });
  stderr.write(question);
  return new Promise<string>((resolve, reject) => {
    reader.once("line", resolve);
    reader.once("close", () => reject(new CarrelError("usage", "Stopped.", "Nothing was changed.")));
  }).finally(() => {
    reader.close();
    stderr.write("\n");
  });
}

/** Reads one line from the terminal. An input that has ended answers nothing. */
export function askAt(streams: Streams): NonNullable<OperationCall["ask"]> {
  return (question, options) => {
    if (options?.secret) return askSecret(streams, question);
    const reader = createInterface({ input: streams.stdin, terminal: false });
    streams.stderr.write(question);
    return new Promise<string>((resolve) => {
      reader.once("line", resolve).once("close", () => resolve(""));
    }).finally(() => reader.close());
  };
}
