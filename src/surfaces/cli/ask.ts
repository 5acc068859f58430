import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { CarrelError } from "../../base/core/errors.ts";
import type { OperationCall } from "../../kernel/operations/operation.ts";
import type { Streams } from "./terminal.ts";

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
