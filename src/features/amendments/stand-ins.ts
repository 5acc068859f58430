import { CARREL } from "../../base/core/actor.ts";
import { LIMITS } from "../../base/core/limits.ts";
import type { Library } from "../../kernel/library/library.ts";
import { operatorNamed, SUPERSEDES } from "../../kernel/map/legend.ts";
import { edgeGist } from "../../kernel/map/tuple.ts";
import { begin, fileEdge, supersede } from "../../kernel/proposals/proposing.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { AmendmentTables } from "./record.ts";

/** A stand-in is an edge filed as `RT` until its operator is approved. Replacing it takes a new edge and a `supersedes` edge. */
const STAND_INS_PER_PROPOSAL = LIMITS.edgesPerProposal / 2;

/** Once an operator and an `RT` edge that waited on it are both approved, proposes the edge that was meant. */
export async function supersedeStandIns(library: Library): Promise<void> {
  if (!library.mainIsApproved) return;
  const heading = {
    subject: "Propose edges that waited on an operator",
    actor: CARREL,
    reason: "The operator is now in the legend",
  };
  await library.append(heading, (draft, time) => {
    const { state } = draft;
    const legend = library.main.rules.legend();
    for (const { name: operator } of operatorNamed(legend, SUPERSEDES) ? legend.operators : []) {
      const waiting = state.edges
        .among(state.of(AmendmentTables).waitingOn(operator))
        .filter(({ hash }) => library.main.stands(hash))
        .filter(({ tuple }) => !wasRefused(draft, edgeGist({ ...tuple, operator }, legend)));
      for (let start = 0; start < waiting.length; start += STAND_INS_PER_PROPOSAL) {
        const title = `Edges that waited on ${operator}`;
        const reason = `They were filed as RT until ${operator} was approved`;
        const entry = { draft, view: library, time, actor: CARREL };
        const proposing = begin(entry, { kind: "edges", title, reason });
        for (const old of waiting.slice(start, start + STAND_INS_PER_PROPOSAL)) {
          const tuple = { ...old.tuple, operator };
          const grounding = { pointers: old.pointers, conversation: old.conversation };
          const [proposed] = state.edges.where("gist", edgeGist(tuple, legend));
          supersede(proposing, proposed ?? fileEdge(proposing, tuple, grounding), old, grounding);
        }
      }
    }
  });
}

function wasRefused({ state }: Drafting, gist: string): boolean {
  return state.edges
    .where("gist", gist)
    .some(({ hash }) => state.items.get(`edge:${hash}`)?.status === "rejected");
}
