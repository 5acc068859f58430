import { agent } from "../../base/core/actor.ts";
import { AlreadyDone, CarrelError, misuse } from "../../base/core/errors.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { hyphenated, paragraphs, series } from "../../base/core/words.ts";
import { operatorsForAgents } from "../../kernel/agents/candidates.ts";
import { readAloud } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { compareSeq, seqAfter, shortSeq } from "../../kernel/map/filing.ts";
import { edgeHash, type Tuple } from "../../kernel/map/tuple.ts";
import { assertHere, edgeBeside, edgesInWords } from "../../kernel/operations/edges-here.ts";
import {
  edgeNumbers,
  edgesAndReason,
  type SlashCommand,
  splitFirst,
  whereToDecide,
} from "../../kernel/operations/slash-command.ts";
import { branchOf, edgesOf } from "../../kernel/proposals/contents.ts";
import { draftDrop } from "../../kernel/proposals/decisions.ts";
import { begin, changeId, fileEdge, supersede } from "../../kernel/proposals/proposing.ts";
import type { Item, ProposedEdge } from "../../kernel/record/rows.ts";
import { dropItem } from "../review/decide.ts";
import { verifyEdges } from "../watchers/roles/edge-verifier.ts";
import { assertNoPersonalConflict, firstEdge } from "./arguments.ts";
import { isLive } from "./conflicts.ts";
import { assertNotProposed } from "./propose.ts";

const MECHANISM_CHARACTERS = 120;

/** Null for an edge that is on the map. One that is neither that nor waiting cannot be refiled. */
function waitingItem({ state, main }: LibraryView, edge: ProposedEdge): Item | null {
  const item = state.items.get(`edge:${edge.hash}`);
  if (item?.status === "waiting") return item;
  if (main.stands(edge.hash)) return null;
  throw new CarrelError(
    "bad-input",
    `Edge ${shortSeq(edge.seq)} is neither waiting nor in force.`,
    "`/reconsider` brings back one that was refused.",
  );
}

const keep: SlashCommand = {
  name: "keep",
  takes: "NUMBERS [reason]",
  does: "drops every other edge of their proposal",
  needs: "administrator",
  async run({ worker: { library }, turn, argument, everyArgument, administrator }) {
    const decider = await administrator();
    return (draft) => {
      const { state } = draft;
      // It needs numbers even on an edge's file: a bare one on each of two files would drop the second edge.
      const { reason } = edgesAndReason(keep, state, argument);
      // Whoever keeps edges on two lines means to keep them all.
      const edges = everyArgument.flatMap((written) => edgesAndReason(keep, state, written).edges);
      assertHere(library, turn, edges);
      const kept = state.items
        .among(edges.map(({ hash }) => `edge:${hash}`))
        .filter(({ status }) => status === "waiting");
      if (kept.length === 0)
        throw new CarrelError(
          "bad-input",
          `You have already decided on ${edgeNumbers(edges)}.`,
          "Name edges that are waiting.",
        );
      const others = [...new Set(kept.map(({ proposal }) => proposal))].map((proposal) => ({
        proposal,
        items: state
          .waitingIn(proposal)
          .filter(({ key }) => key.startsWith("edge:") && !kept.some((item) => item.key === key)),
      }));
      const unwanted = others.flatMap(({ items }) => items);
      const dropped = edgesOf(library, unwanted);
      assertNoPersonalConflict(library, dropped, decider.actor);
      const keeping = edgeNumbers(edgesOf(library, kept));
      for (const { proposal, items } of others.filter((other) => other.items.length > 0)) {
        const grounds = reason
          ? ({ reason, reasonFrom: "administrator" } as const)
          : ({ reason: `Only ${keeping} was wanted`, reasonFrom: "proposal" } as const);
        const head = library.home.tip(branchOf(proposal));
        draftDrop(draft, decider, { proposal, head, items: items.map(({ key }) => key), ...grounds });
      }
      return paragraphs(
        `${dropped.length > 0 ? `Dropped ${edgeNumbers(dropped)}.` : "There was nothing else to drop."} Merge to accept ${keeping}.`,
        edgesInWords(library, dropped),
      );
    };
  },
};

/** Reads `OPERATOR [reversed] [via MECHANISM;] [reason]`. */
function amended(view: LibraryView, old: Tuple, argument: string): { tuple: Tuple; reason: string } {
  const operators = operatorsForAgents(view.main.rules.legend());
  const [written, rest] = splitFirst(argument);
  const operator = operators.find(({ name, symbol }) => name === hyphenated(written) || symbol === written);
  const names = operators.map(({ name }) => name);
  if (!operator) throw misuse(amend, `Name an operator: ${series(names, "or")}.`);
  const [, reversed, via, reason = ""] =
    /^(reversed\b[,;]?\s*)?(?:(?:via|∵)\s+([^;\n]+)[;\n]?)?\s*([\s\S]*)$/i.exec(rest) ?? [];
  if (via && via.length > MECHANISM_CHARACTERS)
    throw misuse(amend, "Give the mechanism in a few words, and end it with a semicolon.");
  // A mechanism belongs to the operator that it was given for, unless the new one needs it too.
  // Giving a cause its sign changes nothing of how it works.
  const sharpened = old.operator === "causes" && operator.causal && operator.sign !== "zero";
  const inherited =
    operator["without-mechanism"] || operator.name === old.operator || sharpened ? old.mechanism : null;
  const mechanism = via ? hyphenated(via) || null : inherited;
  if (!mechanism && operator["without-mechanism"])
    throw misuse(
      amend,
      `${code(operator.name)} needs a mechanism. Without one, file ${code(operator["without-mechanism"])}.`,
    );
  const [subject, object] = reversed ? [old.object, old.subject] : [old.subject, old.object];
  return { tuple: { subject, operator: operator.name, object, mechanism }, reason };
}

/** Whether the old edge has made way for another that rests on its words, or is proposed to. */
function isRefiled(view: LibraryView, old: ProposedEdge, twin: ProposedEdge): boolean {
  const links = view.state.edges.where("subject", `edge:${twin.hash}`);
  const isReplaced =
    !isLive(view, old.hash) ||
    links.some(({ hash, pins }) => pins?.[1]?.hash === old.hash && isLive(view, hash));
  return isReplaced && twin.pointers.join() === old.pointers.join();
}

const amend: SlashCommand = {
  name: "amend",
  takes: "NUMBER OPERATOR [reversed] [via MECHANISM;] [reason]",
  does: "replaces an edge with one that rests on the same words, such as `/amend 42 correlates`",
  needs: "administrator",
  async run({ worker: { library }, turn, argument, administrator, agents }) {
    const decider = await administrator();
    const beside = edgeBeside(library, turn, argument);
    const [old, rest = ""] = beside ? [beside, argument] : (firstEdge(amend, library, argument) ?? []);
    if (!old || old.pins) throw misuse(amend, "Give the number of an edge that joins two nodes.");
    assertHere(library, turn, [old]);
    const { tuple, reason: given } = amended(library, old.tuple, rest);
    const hash = edgeHash(tuple, library.main.rules.legend());
    const assertPossible = (): Item | null => {
      const twin = library.state.edges.get(hash);
      if (twin && isLive(library, hash) && isRefiled(library, old, twin))
        throw new AlreadyDone(`Edge ${shortSeq(old.seq)} is amended already, as edge ${shortSeq(twin.seq)}.`);
      if (twin)
        throw new CarrelError(
          "bad-input",
          `That is edge ${shortSeq(twin.seq)} already.`,
          "`/drop`, `/reconsider` or `/supersede` will do what you want.",
        );
      assertNoPersonalConflict(library, [old], decider.actor);
      return waitingItem(library, old);
    };
    assertPossible();
    const verifier = agents().cast.partOf("verifier");
    // The turns that it rests on are the matter at hand.
    for (const pointer of old.pointers) agents().caller.exchange.add(pointer.replace(/^turn:|#.*/g, ""));
    const judgements = await verifyEdges(agents(), verifier, [{ tuple, hash, pointers: old.pointers }]);

    return (draft, time) => {
      const item = assertPossible();
      const reason = given || `Amended to ${tuple.operator}`;
      const entry = { draft, view: library, time, actor: decider.actor };
      const proposing = item
        ? { ...entry, proposal: item.proposal, reason }
        : begin(entry, { kind: "edges", title: `Amend edge ${shortSeq(old.seq)}`, reason });
      const grounding = { pointers: old.pointers, conversation: old.conversation };
      const filed = fileEdge(proposing, tuple, grounding);
      for (const judgement of judgements)
        draft.add({ type: "edge.judged", ...judgement, actor: agent("verifier") });
      // What the old edge was to supersede, the new one does.
      const links = item ? draft.state.edges.where("subject", item.key) : [];
      for (const { hash: link, pins: [, replaced] = [] } of links)
        if (replaced && isLive(library, link)) supersede(proposing, filed, replaced, grounding);
      if (item) dropItem(draft, library, decider, item, reason);
      else supersede(proposing, filed, old, grounding);
      return paragraphs(
        `Edge ${shortSeq(filed.seq)}, “${plain(readAloud(library, tuple))}”, ${item ? "takes the place of" : "would supersede"} edge ${shortSeq(old.seq)}.`,
        edgesInWords(library, [old]),
        !item && whereToDecide(library, proposing.proposal),
      );
    };
  },
};

const renumber: SlashCommand = {
  name: "renumber",
  takes: "NUMBER after NUMBER [reason]",
  does: "shelves an edge between two others, as `42~1`",
  needs: "administrator",
  async run({ worker: { library }, turn, argument, administrator }) {
    const { actor } = await administrator();
    return (draft, time) => {
      const [edge, rest = ""] = firstEdge(renumber, library, argument) ?? [];
      const [before, more = ""] =
        firstEdge(renumber, library, rest.replace(/^(after|between)\s+/i, "")) ?? [];
      if (!edge || !before || edge.hash === before.hash)
        throw misuse(renumber, "Name the edge, and the one that it should follow.");
      assertHere(library, turn, [edge]);
      const [after, given = more] = firstEdge(renumber, library, more.replace(/^and\s+/i, "")) ?? [];
      if (after && compareSeq(before.seq, after.seq) >= 0)
        throw misuse(renumber, "Name the lower of the two numbers first.");
      const item = waitingItem(library, edge);
      const follows = (seq: string): boolean => seq.startsWith(`${before.seq}~`);
      assertNotProposed(
        library,
        edge.hash,
        (change) => change.type === "edge.renumbered" && follows(change.seq),
      );
      const taken = draft.state.map.shelf.startingWith(`${before.seq}~`).map((place) => place.seq);
      if (taken.toSorted(compareSeq)[0] === edge.seq) return `Edge ${shortSeq(edge.seq)} follows it already.`;
      const seq = seqAfter(before.seq, taken);
      if (!seq)
        throw new CarrelError(
          "over-limit",
          `There is no more room directly after ${shortSeq(before.seq)}.`,
          "File it after a neighbour.",
        );
      const reason = given || `It belongs beside edge ${shortSeq(before.seq)}`;
      const moved = { type: "edge.renumbered", edge: edge.hash, seq, actor } as const;
      if (item) {
        draft.add({ ...moved, proposal: item.proposal, reason });
        return `Edge ${shortSeq(edge.seq)} is now ${code(shortSeq(seq))}.`;
      }
      const { proposal, reason: kept } = begin(
        { draft, view: library, time, actor },
        { kind: "map", title: `Renumber edge ${shortSeq(edge.seq)}`, reason },
      );
      draft.add({ ...moved, proposal, change: changeId(proposal, edge.hash), reason: kept });
      return `Edge ${shortSeq(edge.seq)} would become ${code(shortSeq(seq))}. ${whereToDecide(library, proposal)}`;
    };
  },
};

export const REFILING_COMMANDS = [keep, amend, renumber];
