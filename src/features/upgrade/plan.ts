import { posix } from "node:path";
import { parseDocument } from "yaml";
import { decodeText } from "../../base/core/decode.ts";
import { isGovernanceFile, readGovernanceFile } from "../../kernel/library/governance/files.ts";
import { HOME_PATH } from "../../kernel/library/home-page.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Edition } from "./editions.ts";
import { isSame, mergeFile, written } from "./merge-file.ts";
import { mergeHome } from "./merge-home.ts";
import type { UpgradedFile } from "./record.ts";
import { withoutFaults } from "./soundness.ts";

export type Shipment = Pick<UpgradedFile, "path" | "shipped">[];

/** The files that one edition has differently from another. */
export function differences(given: Edition, ours: Edition): Shipment {
  return [...new Set([...given.files.keys(), ...ours.files.keys()])]
    .sort()
    .map((path) => ({ path, shipped: ours.files.get(path) ?? null }))
    .filter(({ path, shipped }) => !isSame(given.files.get(path) ?? null, shipped));
}

/** Whether there is anything for her to decide. */
export function isWorthProposing(files: UpgradedFile[]): boolean {
  return files.some((file) => written(file) !== undefined || file.conflicts.length > 0);
}

/** Merges each file with approved `main` as it now stands. */
export async function plan(
  library: Library,
  given: Edition,
  shipment: Shipment,
  take: string[],
): Promise<UpgradedFile[]> {
  const files: UpgradedFile[] = [];
  for (const { path, shipped } of shipment) {
    const bytes = await library.repository.read(library.main.commit, path);
    const yours = bytes && decodeText(bytes)?.text;
    const sides = { given: given.files.get(path) ?? null, yours: yours ?? null, ours: shipped };
    const options = { take: take.includes(path), isSound: (text: string) => isSound(library, path, text) };
    const file = { path, shipped, conflicts: [] };
    const voice = shipped !== null && !bytes && !options.take ? voiceOf(library, given, path) : null;
    if (yours === undefined)
      files.push({ ...file, outcome: "held", problem: "Your file of this name is not text. Rename it." });
    else if (voice === "deleted") files.push({ ...file, outcome: "deleted" });
    else if (voice === "hers")
      files.push({ ...file, outcome: "held", problem: "You have a voice of your own by this name." });
    else if (path === HOME_PATH) files.push(mergeHome(sides, options));
    else files.push(mergeFile(path, sides, options));
  }
  return withoutFaults(library, files);
}

/** A voice is all the files of its folder, so ours must not join one that she made, or revive one that she deleted. */
function voiceOf({ main }: Library, given: Edition, path: string): "deleted" | "hers" | null {
  if (!path.startsWith("voices/")) return null;
  const voice = `${posix.dirname(path)}/voice.yml`;
  if (given.files.has(voice)) return main.rules.has(voice) ? null : "deleted";
  return main.rules.has(voice) ? "hers" : null;
}

function isSound({ state: { features } }: Library, path: string, text: string): boolean {
  if (isGovernanceFile(features, path))
    return "value" in readGovernanceFile(features, path, Buffer.from(text));
  if (path.endsWith(".yml")) return parseDocument(text).errors.length === 0;
  try {
    if (path.endsWith(".json")) JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
