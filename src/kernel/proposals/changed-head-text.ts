import { code, plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import type { Library } from "../library/library.ts";
import { type Alteration, oidOf } from "./alterations.ts";
import type { ChangedHead } from "./changed-head.ts";

export const CHANGED_MARK = " (changed on its branch)";

const FILES_SHOWN = 10;
const DIFF_CHARACTERS = 2000;
const BEFORE_CHANGE = "### What was proposed, before that change";
const SEE_FILES = "“Files changed” has all of it.";

function whoChanged({ by }: ChangedHead): string {
  return `${by.length > 0 ? plain(series(by)) : "Someone"} changed this proposal on its branch`;
}

function askForApproval({ head }: ChangedHead): string {
  return `If you have read the change and want it, comment \`/approve ${head.slice(0, 12)}\`. If not, delete the branch, and Carrel builds the proposal afresh without it.`;
}

/** What the governance check says of it. */
export function objectionsTo(change: ChangedHead | null): string[] {
  if (change?.standing !== "unapproved") return [];
  return [`${whoChanged(change)}, and no administrator has approved that. ${askForApproval(change)}`];
}

/** It heads the description, and ends in a heading for what the record says of the proposal. */
export async function changeNotice(library: Library, change: ChangedHead): Promise<string> {
  const { head, alterations, standing } = change;
  const state = {
    own: "",
    approved: " An administrator has approved the change.",
    unapproved: ` Do not merge it yet. ${askForApproval(change)}`,
  }[standing];
  const files: string[] = [];
  for (const alteration of alterations.slice(0, FILES_SHOWN)) files.push(await fileText(library, alteration));
  const unshown = alterations.length - files.length;
  return paragraphs(
    `**${whoChanged(change)}.** Its head is now ${code(head.slice(0, 12))}.${state}`,
    ...files,
    unshown > 0 && `${count(unshown, "more file was", "more files were")} changed. ${SEE_FILES}`,
    BEFORE_CHANGE,
  );
}

/** What stays of the notice once a pull request is decided. The changed lines go, since they may quote what is withheld. */
export function pastChangeNotice(body: string): string | null {
  const [who] = /^\*\*.+ changed this proposal on its branch\.\*\*/m.exec(body) ?? [];
  return who && body.includes(`\n${BEFORE_CHANGE}`) ? paragraphs(`${who} ${SEE_FILES}`, BEFORE_CHANGE) : null;
}

async function fileText(
  { repository, state }: Library,
  { path, proposed, oid }: Alteration,
): Promise<string> {
  const was = oidOf(proposed);
  if (!oid) return `${code(path)} was taken out.`;
  const heading = `${code(path)} was ${was ? "changed" : "added"}.`;
  if (path.startsWith("store/")) return heading;
  const bytes = await repository.readBlob(oid);
  if (!bytes || bytes.includes(0)) return heading;
  const meanings = state.features
    .all("proposalKinds")
    .map((kind) => kind.textOfFile?.(path, bytes.toString()));
  const [written = ""] = await repository.writeBlobs([
    "content" in proposed ? proposed.content : Buffer.alloc(0),
  ]);
  const plainly = ["--no-color", "--no-ext-diff", "--no-textconv", "--text", "--unified=1"];
  const diff = await repository.git(["diff", ...plainly, was ?? written, oid]);
  const lines = /^@@.*\n([\s\S]*)/m.exec(diff)?.[1] ?? "";
  return paragraphs(
    heading,
    ...meanings,
    lines && fenced([...lines.slice(0, 2 * DIFF_CHARACTERS)].slice(0, DIFF_CHARACTERS).join("")),
    lines.length > DIFF_CHARACTERS && `That is only the beginning of the change. ${SEE_FILES}`,
  );
}

/** The fence is longer than any run of backticks inside, so the file's text cannot end it. */
function fenced(diff: string): string {
  const fence = "`".repeat(Math.max(2, ...(diff.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}diff\n${diff}\n${fence}`;
}
