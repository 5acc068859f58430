import { CarrelError, misuse } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { Library } from "../../kernel/library/library.ts";
import { type LibraryView, readAloud } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { edgesAndReason, splitFirst, whereToDecide } from "../../kernel/operations/arguments.ts";
import type { Command } from "../../kernel/operations/slash-command.ts";
import { BRANCH_PREFIX, edgesOf } from "../../kernel/proposals/contents.ts";
import { kindsOf } from "../../kernel/proposals/item-kinds.ts";
import { waitingOnMain } from "../../kernel/proposals/ratification.ts";
import { AmendmentKind } from "../../kernel/record/events/amendments.ts";
import type { Item } from "../../kernel/record/rows.ts";
import { termsOf } from "../../kernel/search/terms.ts";
import { CASE_FIELDS, proposeAmendment } from "./propose.ts";
import { type Fields, SUBJECTS } from "./subjects.ts";

const REFUSALS_LISTED = 50;

/** Reads `NAME heading: words heading: words`. The words may hold anything, so only a heading's first use counts. */
function headed(text: string, headings: string[]): { name: string; fields: Fields } {
  const lead = text.includes("\n") ? String.raw`^[ \t]*(?:[-*][ \t]+)?` : String.raw`(?:^|[;\s]\s*)`;
  const marks = [
    ...text.matchAll(new RegExp(String.raw`${lead}\**(${headings.join("|")})\**:\**`, "gim")),
  ].filter(
    (mark, place, all) =>
      all.findIndex((other) => other[1]?.toLowerCase() === mark[1]?.toLowerCase()) === place,
  );
  const fields = marks.map((mark, place) => [
    mark[1]?.toLowerCase(),
    text.slice(mark.index + mark[0].length, marks[place + 1]?.index).trim(),
  ]);
  return {
    name: text.slice(0, marks[0]?.index).trim().split("\n")[0]?.trim() ?? "",
    fields: Object.fromEntries(fields),
  };
}

const propose: Command = {
  name: "propose",
  takes: "operator|node|role NAME",
  does: "proposes an addition to the library's rules; with only a name, it shows the lines to fill in",
  run({ worker: { library }, argument, turn }) {
    const [first, rest] = splitFirst(argument);
    const kind = AmendmentKind.safeParse(first.toLowerCase()).data;
    if (!kind) throw misuse(propose, "Say what kind of thing to add.");
    const { name, fields } = headed(rest, Object.keys({ ...CASE_FIELDS, ...SUBJECTS[kind].fields }));
    return (draft) => {
      const calling = /\d/.test(fields.edges ?? "")
        ? edgesAndReason(propose, draft.state, fields.edges ?? "").edges
        : [];
      const edges = calling.map(({ hash }) => hash);
      const proposal = proposeAmendment(draft, library, { kind, name, fields, edges, actor: turn.actor });
      return `The ${kind} ${code(name)} is proposed, with its case. ${whereToDecide(library, proposal)}`;
    };
  },
};

function nameOf(view: LibraryView, item: Item): string {
  const [[edge], [other]] = [edgesOf(view, [item]), kindsOf([item])];
  if (edge) return `edge ${shortSeq(edge.seq)}, “${readAloud(view, edge.tuple)}”`;
  if (item.mending) return item.mending.summary;
  if (other) return other.kind.name(view, other.id);
  return item.holding ? `file ${item.holding.name}` : (view.state.proposals.get(item.proposal)?.title ?? "");
}

const rejected: Command = {
  name: "rejected",
  takes: "[WORDS]",
  does: "lists what was refused, and why",
  run({ worker: { library }, argument }) {
    const wanted = termsOf(argument);
    const lines = library.state.items
      .where("status", "rejected")
      .flatMap((item) => (item.refusal ? { name: nameOf(library, item), ...item.refusal } : []))
      .filter(({ name, reason }) => wanted.every((term) => termsOf(`${name} ${reason}`).includes(term)))
      .sort((a, b) => b.time.localeCompare(a.time))
      .map(
        ({ name, by, time, reason, reasonFrom }) =>
          `- **${plain(name)}**: refused by ${plain(by.name)} on ${time.slice(0, 10)}. ${reasonFrom === "proposal" ? "No reason was given." : plain(clip(reason, 300))}`,
      );
    if (lines.length === 0) return `Nothing ${argument && "with those words "}has been refused.`;
    return paragraphs(
      lines.slice(0, REFUSALS_LISTED).join("\n"),
      lines.length > REFUSALS_LISTED &&
        `These are the latest ${REFUSALS_LISTED} of ${lines.length}. Narrow the list with \`/rejected WORDS\`.`,
      "A refused edge or amendment comes back only by `/reconsider`.",
    );
  },
};

async function localHeads(library: Library): Promise<string[]> {
  return [
    ...library.home.branches(BRANCH_PREFIX).flatMap((branch) => library.home.tip(branch) ?? []),
    ...(await waitingOnMain(library)),
  ];
}

const approve: Command = {
  name: "approve",
  takes: "COMMIT [reason]",
  does: "seconds one head commit, where the rules need two people",
  decides: true,
  async run({ worker: { library, connection }, argument, administrator }) {
    const { actor } = await administrator();
    const [prefix, reason] = splitFirst(argument);
    // Naming the commit is what ties her approval to the words that she read.
    if (!/^[0-9a-f]{7,64}$/i.test(prefix))
      throw misuse(approve, "Name the commit, as the governance check gives it.");
    await library.refresh();
    const heads = [
      ...((await connection?.forge.openPulls()) ?? []).map(({ head }) => head),
      ...(await localHeads(library)),
    ];
    const [commit, rival] = new Set(heads.filter((head) => head.startsWith(prefix.toLowerCase())));
    if (!commit || rival)
      throw new CarrelError(
        "not-found",
        `${prefix} is not the head of anything that waits.`,
        "It may have changed. Read it again, and name its newest commit.",
      );
    return (draft) => {
      draft.add({ type: "head.approved", commit, reason: reason || "No reason was given", actor });
      return `You have approved ${commit.slice(0, 12)}. Another administrator must be the one to merge it, and any new commit needs approving afresh.`;
    };
  },
};

export const AMENDMENT_COMMANDS = [propose, rejected, approve];
