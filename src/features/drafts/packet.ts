import { plain } from "../../base/core/markdown-text.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { turnsQuotedIn } from "../../kernel/disclosure/quoted-turns.ts";
import { quotedText } from "../../kernel/disclosure/reading.ts";
import { describeReference, referenceTo } from "../../kernel/library/citation.ts";
import { describeBinding, OFFLINE } from "../../kernel/library/governance/binding.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { blockQuoted, bodyOf } from "./artifact-file.ts";
import type { Manuscript } from "./propose.ts";
import type { ProposedArtifact } from "./record.ts";
import { referencesFor } from "./references.ts";
import type { Bearing, Packing } from "./roles/packer.ts";

const BEARINGS: Record<Bearing, string> = {
  cited: "Cited in the draft",
  supporting: "Chosen in support",
  opposing: "Chosen as telling against it",
  found: "Found by search, for its wording alone",
};

/** The draft with its evidence, for a reader who has nothing else: every passage in full, and no link or pointer. */
export function packetFor(
  view: LibraryView,
  draft: ProposedArtifact,
  packing: Packing,
  binding: string,
): Manuscript {
  const { statements, unread } = packing;
  const passages = [...new Set(statements.flatMap(({ evidence }) => evidence.map(({ pointer }) => pointer)))];
  const quoted = turnsQuotedIn(
    view.state,
    passages.map((pointer) => quotedText(view, pointer)).join("\n"),
    passages.map((pointer) => parsePointer(pointer).id),
  );
  const pointers = [...new Set([...draft.sources.pointers, ...passages])];
  const cited = pointers.filter((pointer) => pointer !== draft.from);
  const bare = statements.filter(({ evidence }) => evidence.length === 0).length;
  return {
    name: draft.name,
    kind: "packet",
    private: draft.private || quoted.length > 0,
    from: draft.from,
    sources: {
      pointers,
      edges: draft.sources.edges,
      turns: [...new Set([...draft.sources.turns, ...quoted])],
      artifacts: [draft.artifact],
    },
    provenance: "A draft, and then each of its statements beside passages from the author's sources.",
    text: paragraphs(
      `## The draft (version ${draft.version})`,
      blockQuoted(bodyOf(draft)),
      "## The evidence",
      `${whoChoseText(binding)} Every quotation was copied from its source by a program.`,
      `${count(statements.length, "statement")}${bare > 0 ? `, ${bare} without a passage` : ""}.`,
      unread > 0 && `No evidence was sought for the draft's last ${count(unread, "sentence")}.`,
      ...statements.map((statement, place) => statementText(view, statement, place + 1)),
    ),
    references: referencesFor(view, cited),
  };
}

export function whoChoseText(binding: string): string {
  return binding === OFFLINE
    ? "Made offline, from the draft's own citations and a keyword search: no model judged whether a passage bears a statement out."
    : `Beyond the draft's own citations, the passages were chosen by a model (${plain(describeBinding(binding))}).`;
}

function statementText(
  view: LibraryView,
  { pointer, evidence }: Packing["statements"][number],
  number: number,
): string {
  return paragraphs(
    `### Statement ${number}`,
    plain(quotedText(view, pointer)),
    evidence.length === 0 && "*No passage is offered for this.*",
    ...evidence.map((passage) => {
      const source = plain(describeReference(referenceTo(view, passage.pointer)));
      return `*${BEARINGS[passage.bearing]}:*\n\n> ${plain(quotedText(view, passage.pointer))}\n>\n> — ${source}`;
    }),
  );
}
