import { CarrelError, misuse } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import { proposalName, proposalNames } from "../../kernel/library/proposal-name.ts";
import { edgesHere, edgesInWords } from "../../kernel/operations/edges-here.ts";
import {
  edgeNumbers,
  type SlashCommand,
  splitFirst,
  splitPhrase,
  whereToDecide,
} from "../../kernel/operations/slash-command.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import {
  draftDrop,
  draftReconsideration,
  groundsFor,
  isDroppable,
} from "../../kernel/proposals/decisions.ts";
import type { Item, ProposedEdge } from "../../kernel/record/rows.ts";
import type { RecordState } from "../../kernel/record/state.ts";
import { AMENDMENT_ITEM } from "../amendments/proposal-kind.ts";
import { earlierAmendment } from "../amendments/propose.ts";
import { AmendmentKind } from "../amendments/record.ts";
import { dropEntry } from "../holdings/entries/drop-entry.ts";
import { assertNoPersonalConflict } from "./arguments.ts";

export const ASKED_AGAIN = "An administrator asked to see this again";

function itemOf(state: RecordState, { hash }: ProposedEdge): Item | null {
  return state.items.get(`edge:${hash}`);
}

export const drop: SlashCommand = {
  name: "drop",
  takes: "NUMBERS|entry NAME [reason]",
  does: "refuses proposed edges, such as `/drop 42 45-47 too vague`, or an entry of an imported catalogue",
  needs: "administrator",
  async run({ worker: { library }, turn, argument, administrator }) {
    const decider = await administrator();
    return (draft) => {
      const { state } = draft;
      const [first, rest] = splitFirst(argument);
      // On an edge's file, all that she writes is the reason.
      if (first.toLowerCase() === "entry" && !turn.edge) {
        const [name, reason] = splitPhrase(rest);
        if (!name) throw misuse(drop, "Name the entry.");
        return dropEntry(draft, library, decider, { name, reason, here: turn.proposal ?? undefined });
      }
      const { edges, reason } = edgesHere(drop, library, turn, argument);
      const waiting = edges.filter((edge) => isDroppable(state, itemOf(state, edge), turn));
      assertNoPersonalConflict(library, waiting, decider.actor);
      const decided = edges.filter((edge) => !waiting.includes(edge));
      if (edges.every((edge) => itemOf(state, edge)?.status === "rejected"))
        return `Dropped ${edgeNumbers(edges)} already.`;
      if (waiting.length === 0) {
        throw new CarrelError(
          "bad-input",
          `You have already decided on ${edgeNumbers(decided)}.`,
          "Only an edge that is waiting can be dropped.",
        );
      }
      const items = waiting.flatMap((edge) => itemOf(state, edge) ?? []);
      for (const proposal of state.proposals.among(items.map((item) => String(item.proposal)))) {
        const keys = items.filter((item) => item.proposal === proposal.number).map(({ key }) => key);
        const head = library.home.tip(branchOf(proposal.number));
        const grounds = groundsFor(state, proposal, reason, "drop");
        draftDrop(draft, decider, { proposal: proposal.number, head, items: keys, ...grounds });
      }
      return paragraphs(
        `Dropped ${edgeNumbers(waiting)}. ${waiting.length === 1 ? "It" : "They"} will not be proposed again unless you say \`/reconsider\`.`,
        edgesInWords(library, waiting),
        decided.length > 0 && `You had already decided on ${edgeNumbers(decided)}.`,
      );
    };
  },
};

export const reconsider: SlashCommand = {
  name: "reconsider",
  takes: "NUMBERS|KIND NAME [reason]",
  does: "proposes refused or reverted edges again, or an amendment: `/reconsider operator inverse-of`",
  needs: "administrator",
  async run({ worker: { library }, turn, argument, administrator }) {
    const decider = await administrator();
    return (draft) => {
      const [first, rest] = splitFirst(argument);
      const kind = AmendmentKind.safeParse(first.toLowerCase()).data;
      if (kind) {
        const [name, why] = splitFirst(rest);
        const hash = earlierAmendment(library, kind, name)?.amendment ?? "";
        const item = draft.state.items.get(`amendment:${hash}`);
        if (item?.status === "waiting")
          return `It is before you, in ${proposalName(library, item.proposal)}.`;
        if (!item || AMENDMENT_ITEM.isOn(library, hash))
          throw new CarrelError(
            "not-found",
            `No ${kind} of that name was refused.`,
            "`/rejected` lists the refusals.",
          );
        const proposal = draftReconsideration(draft, decider, [item], why || ASKED_AGAIN);
        return `It is before you again. ${whereToDecide(library, proposal)}`;
      }
      const { edges, reason } = edgesHere(reconsider, library, turn, argument);
      const away = edges.filter(
        (edge) => itemOf(draft.state, edge)?.status !== "waiting" && !library.main.map.get(edge.hash),
      );
      const waiting = edges
        .flatMap((edge) => itemOf(draft.state, edge) ?? [])
        .filter(({ status }) => status === "waiting");
      if (waiting.length === edges.length) {
        const holders = proposalNames(library, [...new Set(waiting.map(({ proposal }) => proposal))]);
        return `You have ${edgeNumbers(edges)} before you, in ${holders}.`;
      }
      if (away.length === 0) {
        throw new CarrelError(
          "bad-input",
          `There is nothing to reconsider in ${edgeNumbers(edges)}.`,
          "An edge that is on the map, or waiting, stays as it is.",
        );
      }
      const items = away.flatMap((edge) => itemOf(draft.state, edge) ?? []);
      const proposal = draftReconsideration(draft, decider, items, reason || ASKED_AGAIN);
      return `${library.forge ? "A new pull request" : `Proposal ${proposal}`} puts ${edgeNumbers(away)} before you again.`;
    };
  },
};
