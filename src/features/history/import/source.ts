import { access, constants, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { count, paragraphs, series } from "../../../base/core/words.ts";
import type { OperationCall } from "../../../kernel/operations/operation.ts";
import { OMISSIONS, type Omission } from "./history.ts";
import { type Imported, type Importing, importExport, importFile } from "./import.ts";
import { bufferSource, fileSource, folderMembers } from "./members.ts";

export async function importFrom(
  context: OperationCall,
  file: string,
  importing: Importing,
): Promise<Imported> {
  const path = resolve(context.cwd, file);
  const found =
    file === "-"
      ? null
      : await access(path, constants.R_OK).then(
          () => stat(path),
          () => null,
        );
  if (found?.isDirectory()) return importExport(importing, folderMembers(importing.name, path));
  // A pipe can only be read whole, and `read` also says what is wrong with a file that cannot be opened.
  return importFile(importing, found?.isFile() ? fileSource(path) : bufferSource(await context.read(file)));
}

export function importedText({ turns, conversations, leftOut }: Imported): string {
  const omitted = (Object.keys(OMISSIONS) as Omission[]).flatMap((what) => {
    const [number, [one, many]] = [leftOut?.[what], OMISSIONS[what]];
    return number ? count(number, one, many) : [];
  });
  const nothing = leftOut
    ? "That export has no new turns."
    : "Every turn in that file is on the record already.";
  return paragraphs(
    turns === 0
      ? nothing
      : `Imported ${count(turns, "turn")}, with ${count(conversations, "new conversation")}.`,
    omitted.length > 0 && `Left out: ${series(omitted)}. Keep the export if you want them.`,
  );
}
