import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { readAloud } from "../../disclosure/personal.ts";
import type { LibraryView } from "../../library/view.ts";
import type { ChangedSentence, Reread } from "../../record/events/proposals.ts";
import { explained, listed } from "./holdings-text.ts";

/** A forge limits the length of a pull request's description. */
const ROOM = { numbers: 24_000, others: 8_000 };

/** Numbers first, then what quoted the old words, then the rest. Empty when there are no rereads. */
export function rereadText(view: LibraryView, unsorted: Reread[]): string {
  if (unsorted.length === 0) return "";
  const files = unsorted.toSorted((a, b) => b.numbers - a.numbers || b.changed - a.changed);
  const changed = files.reduce((sum, file) => sum + file.changed, 0);
  const numbers = files.reduce((sum, file) => sum + file.numbers, 0);
  const edges = view.state.edges.among([
    ...new Set(files.flatMap(({ edges }) => edges.map(({ hash }) => hash))),
  ]);
  const seqs = new Map(files.flatMap((file) => file.edges.map(({ hash, seq }) => [hash, seq])));
  const drafts = files.flatMap((file) =>
    file.drafts.map(({ kind, name, version }) => `The ${plain(kind)} ${code(name)}, version ${version}`),
  );
  const quoting = [
    ...edges.map(({ hash, tuple }) => `Edge ${seqs.get(hash)}: ${plain(readAloud(view, tuple))}`),
    ...new Set(drafts),
  ];
  const extent =
    changed > 0 ? `${count(changed, "sentence")}, ${numbers} of them in a number` : "no sentence";
  return paragraphs(
    `Reading ${count(files.length, "file")} again changes ${extent}. Once this is merged, search and new citations use the new text. The old text stays, for all that points to it.`,
    section("Numbers that changed", files, true, numbers),
    changed > 0 && "### What quoted a changed sentence",
    changed > 0 && (listed(quoting) || "No edge or draft did."),
    quoting.length > 0 && "These keep the old words. Check each against the new ones.",
    section("Other changes", files, false, changed - numbers),
    "### Files",
    listed(files.map(fileLine)),
  );
}

/** Each file gives its first change before any gives its second, so that one long file hides no other. */
function section(heading: string, files: Reread[], numbers: boolean, total: number): string | false {
  const all = files.flatMap(({ name, changes }, file) =>
    changes
      .filter((one) => one.numbers === numbers)
      .map((one, place) => ({ file, place, text: changeText(name, one) })),
  );
  let room = numbers ? ROOM.numbers : ROOM.others;
  const shown = all
    .sort((a, b) => a.place - b.place)
    .filter(({ text }) => {
      room -= text.length;
      return room >= 0;
    })
    .sort((a, b) => a.file - b.file);
  return (
    total > 0 &&
    paragraphs(
      `### ${heading}`,
      shown.map(({ text }) => text).join("\n"),
      total > shown.length &&
        `${total - shown.length} more are not shown. The proposal's branch has each new copy in \`store/access\`, beside the old one.`,
    )
  );
}

function changeText(name: string, { was, now }: ChangedSentence): string {
  const lines = [
    was && `${now ? "Was" : "Gone"}: ${plain(was)}`,
    now && `${was ? "Now" : "New"}: ${plain(now)}`,
  ];
  return [`- ${code(name)}`, ...lines.filter(Boolean)].join("\n  - ");
}

function fileLine({ name, title, titleNow, changed, flags }: Reread): string {
  const extent = changed > 0 ? `${count(changed, "sentence")} changed` : "no sentence changed";
  const retitled = titleNow
    ? [`its title now reads “${plain(clip(titleNow, 200))}”, which \`/correct\` can give it`]
    : [];
  return `${plain(clip(title, 80))} (${code(name)}): ${[extent, ...retitled, ...flags.map(explained)].join("; ")}`;
}
