import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { CarrelError } from "../../base/core/errors.ts";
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
