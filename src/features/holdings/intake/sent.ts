import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CarrelError } from "../../../base/core/errors.ts";
import { withTemporaryFolder } from "../../../base/core/temporary-folder.ts";
import { type Arrival, CLUTTER } from "./gather.ts";

/**
 * Lays out files that a browser sent, for as long as `work` takes. One from a folder has its path there as its name.
 * That is never a path here: the file is stored under a number.
 */
export function withSent<Result>(
  files: File[],
  work: (arrivals: Arrival[]) => Promise<Result>,
): Promise<Result> {
  const wanted = files
    .map((file) => ({ file, parts: file.name.split(/[/\\]/).filter((part) => !/^\.{0,2}$/.test(part)) }))
    .filter(({ parts }) => !parts.slice(1).some((part) => CLUTTER.test(part)))
    .sort((a, b) => Buffer.compare(Buffer.from(a.parts.join("\0")), Buffer.from(b.parts.join("\0"))));
  if (wanted.length === 0)
    throw new CarrelError(
      "bad-input",
      "There is no file to add. Hidden files in a folder are passed over.",
      "Choose some, or drag them onto the page.",
    );
  return withTemporaryFolder("carrel-upload-", async (folder) => {
    const arrivals: Arrival[] = [];
    for (const [place, { file, parts }] of wanted.entries()) {
      const path = join(folder, String(place));
      await writeFile(path, file.stream());
      const name = parts.at(-1)?.replace(/\p{Cc}/gu, " ") ?? "upload";
      arrivals.push({ path, name, folders: parts.slice(0, -1), sentAs: parts.join("/") || name });
    }
    return work(arrivals);
  });
}
