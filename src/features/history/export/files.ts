import { readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { CarrelError, systemCode } from "../../../base/core/errors.ts";

/** A file that lies beside the exported one, which names it. */
export interface Companion {
  name: string;
  content: string;
}

/** Writes all the files or none, and over none. A companion that is there already with the same content is left as it is. */
export async function writeTogether(
  cwd: string,
  output: string,
  content: string | Buffer,
  companions: Companion[],
): Promise<string[]> {
  const files = [
    { name: output, content },
    ...companions.map((one) => ({ ...one, name: join(dirname(output), one.name) })),
  ];
  const written: string[] = [];
  for (const [at, file] of files.entries()) {
    const path = resolve(cwd, file.name);
    if (at > 0 && (await readFile(path, "utf8").catch(() => null)) === file.content) continue;
    try {
      await writeFile(path, file.content, { flag: "wx" });
      written.push(path);
    } catch (error) {
      await Promise.all(written.map((one) => rm(one)));
      const [problem, remedy] =
        systemCode(error) === "EEXIST"
          ? ["exists already", "Give --output another name or folder, or move that file away first."]
          : ["cannot be written", "Name a file in a folder that you can write to."];
      throw new CarrelError("bad-input", `${file.name} ${problem}, so nothing was written.`, remedy);
    }
  }
  return files.map(({ name }) => name);
}
