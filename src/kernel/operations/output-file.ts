import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { z } from "zod";
import { CarrelError, systemCode } from "../../base/core/errors.ts";
import { code } from "../../base/core/markdown-text.ts";
import type { OperationCall } from "./operation.ts";

/** A file that an operation makes, and what programs are given in its place. */
export interface MadeFile {
  content: string;
  value: unknown;
}

export const Output = z.string().optional().describe("write a new file, and do not print");

/** Gives it to the reader, or with `output`, writes a new file and says so. */
export async function deliver(
  { cwd }: OperationCall,
  output: string | undefined,
  { content, value }: MadeFile,
): Promise<{ value: unknown; text: string | Buffer }> {
  if (output === undefined || output === "-") return { value, text: Buffer.from(content) };
  const file = resolve(cwd, output);
  await writeFile(file, content, { flag: "wx" }).catch((error: unknown) => {
    const [problem, remedy] =
      systemCode(error) === "EEXIST"
        ? ["exists already", "Name a new file, or delete that one first."]
        : ["cannot be written", "Name a file in a folder that you can write to."];
    throw new CarrelError("bad-input", `${output} ${problem}.`, remedy);
  });
  return { value: { file }, text: `Wrote ${code(output)}.` };
}
