import { keepingAssistantSight } from "./assistant-sight.ts";
import { LISTS, mergeEntries } from "./merge-entries.ts";
import { mergeLines, type Sides } from "./merge-lines.ts";
import type { UpgradedFile } from "./record.ts";

/** What an editor changes without being asked: line ends, and blank space at the end. */
export function normalised(text: string): string {
  return `${text.replace(/\r\n?/g, "\n").trimEnd()}\n`;
}

export function isSame(one: string | null, other: string | null): boolean {
  return (one && normalised(one)) === (other && normalised(other));
}

export interface Options {
  /** She asked for our side of each conflict. */
  take: boolean;
  isSound(text: string): boolean;
}

/** What becomes of one file. A side is null where the file is absent. */
export function mergeFile(
  path: string,
  sides: Sides<string | null>,
  { take, isSound }: Options,
): UpgradedFile {
  const { given, yours, ours } = sides;
  const file = { path, shipped: ours, conflicts: [] };
  if (isSame(yours, ours)) return { ...file, outcome: "same" };
  if (yours === null) return { ...file, outcome: given === null || take ? "added" : "deleted" };
  const whole = [{ place: "the whole file", yours: normalised(yours), ours: ours ?? "" }];
  if (ours === null)
    return take || isSame(given, yours)
      ? { ...file, outcome: "removed" }
      : { ...file, outcome: "kept", conflicts: whole };
  if (!isSound(yours))
    return {
      ...file,
      outcome: "held",
      problem: "Your file cannot be read. `carrel check` says where to mend it.",
    };

  const texts = { given: given ? normalised(given) : "", yours: normalised(yours), ours: normalised(ours) };
  const listed = path in LISTS ? mergeEntries(path, texts, take) : null;
  let merged = listed ?? mergeLines(texts, { isYaml: path.endsWith(".yml"), take });
  if (!listed && isSame(given, yours)) merged = { text: ours, conflicts: [] };
  // Edits to different lines can still clash, as when both add the same setting.
  if (!listed && !isSound(merged.text))
    merged = take ? { text: ours, conflicts: [] } : { text: yours, conflicts: whole };
  if (path === "roles.yml") merged = keepingAssistantSight(texts.yours, merged);

  const { conflicts } = merged;
  if (isSame(merged.text, yours)) return { ...file, outcome: "kept", conflicts };
  const outcome = isSame(merged.text, ours) ? "replaced" : "merged";
  // Her line ends stay, so that the proposal shows only the lines that differ.
  const text = yours.includes("\r\n") ? merged.text.replaceAll("\n", "\r\n") : merged.text;
  return { ...file, outcome, conflicts, ...(text !== ours && { text }) };
}

/** The text that the upgrade writes: null to remove the file, and undefined to leave it alone. */
export function written({ outcome, text, shipped }: UpgradedFile): string | null | undefined {
  return ["added", "replaced", "merged", "removed"].includes(outcome) ? (text ?? shipped) : undefined;
}
