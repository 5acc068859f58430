import { readJson, sha256 } from "../../../base/core/hash.ts";
import { isEdgePath } from "../../../kernel/library/edge-file.ts";
import { type Formats, installed } from "../../../kernel/library/governance/formats.ts";
import { readSealList, SealMark, sealPaths } from "../../../kernel/library/seal.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

export async function checkSeals(main: Snapshot, { sealed }: Formats, report: Report): Promise<void> {
  const reportLoss: Report = (rule, path, happened) =>
    report(rule, path, `${happened} Restore it from an earlier commit.`);
  for (const id of sealed) {
    const paths = sealPaths(id);
    if (readJson(await main.read(paths.mark), SealMark)?.renderer !== id)
      reportLoss(
        "seal-missing",
        paths.mark,
        `The mark that names the successor of ${id} is gone or unreadable.`,
      );
    const text = await main.read(paths.list);
    if (!text) {
      reportLoss("seal-missing", paths.list, `The list of the sealed files of ${id} is gone.`);
      continue;
    }
    const list = readSealList(text.toString());
    for await (const { path, bytes } of readEach(main, [...list.keys()])) {
      if (bytes && sha256(bytes) === list.get(path)) continue;
      reportLoss(
        "seal-hash",
        path,
        `This file has been ${bytes ? "changed" : "removed"} since it was sealed.`,
      );
    }
    const renderer = installed(id);
    for (const path of main.paths)
      if (isEdgePath(path) && renderer.owns(path) && !list.has(path))
        report(
          "seal-unlisted",
          path,
          `This file is in ${id}, which is sealed, and the seal does not list it. Remove it.`,
        );
  }
}
