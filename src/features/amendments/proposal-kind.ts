import { basename } from "node:path";
import { code, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { readAloud } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { nodePath } from "../../kernel/map/node.ts";
import type { ItemKind } from "../../kernel/proposals/item-kind.ts";
import { type Amendment, AmendmentTables } from "./record.ts";
import { SUBJECTS } from "./subjects.ts";

/** Fields of the entry that the case already gives under other headings. */
const UNLISTED = ["name", "code", "says", "verify-by", "for"];

export const AMENDMENT_ITEM: ItemKind = {
  prefix: "amendment",
  files(view, id) {
    const amendment = view.state.of(AmendmentTables).proposed.get(id);
    if (!amendment) return [];
    const { kind, name, entry } = amendment;
    // The number keeps a reconsidered case from replacing the file of one that was merged and reverted.
    const number = view.state.items.get(`amendment:${id}`)?.proposal;
    const path = `proposals/cases/${number}-${kind}-${basename(nodePath(name), ".yml")}.md`;
    const text = `# The case for the ${kind} ${plain(name)}\n\n${caseText(view, amendment)}\n`;
    const argument = { path, content: Buffer.from(text) };
    return SUBJECTS[kind].existing(view, name)
      ? [argument]
      : [SUBJECTS[kind].file(view, name, entry), argument];
  },
  isOn(view, id) {
    const amendment = view.state.of(AmendmentTables).proposed.get(id);
    return amendment !== null && SUBJECTS[amendment.kind].existing(view, amendment.name) !== null;
  },
  name({ state }, id) {
    const amendment = state.of(AmendmentTables).proposed.get(id);
    return `${amendment?.kind} ${amendment?.name}`;
  },
  text(view, id) {
    const amendment = view.state.of(AmendmentTables).proposed.get(id);
    if (!amendment) return "";
    const { kind, name, edges } = amendment;
    const waiting = kind === "operator" ? view.state.of(AmendmentTables).waitingOn(name) : [];
    return paragraphs(
      caseText(view, { ...amendment, edges: [...new Set([...edges, ...waiting])] }),
      waiting.length > 0 &&
        "Edges that wait on it are filed as `RT`. If you approve it, another proposal will offer to supersede them.",
    );
  },
};

function caseText(view: LibraryView, { kind, name, entry, by, time, ...made }: Amendment): string {
  const edges = view.state.edges
    .among(made.edges)
    .map(({ seq, tuple }) => `- Edge ${shortSeq(seq)}: ${plain(readAloud(view, tuple))}`);
  const details = Object.entries(entry)
    .filter(([field]) => !UNLISTED.includes(field))
    .map(
      ([field, value]) =>
        `- ${field}: ${typeof value === "boolean" ? (value ? "yes" : "no") : plain([value].flat().join(", ")) || "none"}`,
    );
  return paragraphs(
    `${by.kind === "agent" ? `The ${by.name}, a model,` : plain(by.name)} proposed the ${kind} ${code(name)} on ${time.slice(0, 10)}.`,
    `### Definition\n\n${plain(made.definition)}`,
    details.join("\n"),
    `### Test\n\n${plain(made.test)}`,
    `### Edges that call for it\n\n${edges.join("\n") || "None yet."}`,
    `### ${made.nearest ? `Why ${code(made.nearest)} will not do` : "Why it is needed"}\n\n${plain(made.because)}`,
  );
}
