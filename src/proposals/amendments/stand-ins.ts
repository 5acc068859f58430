import { CARREL } from "../../core/actor.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Library } from "../../library/library.ts";
import type { Pin } from "../../map/filing.ts";
import { type Legend, operatorNamed, SUPERSEDES } from "../../map/legend.ts";
import { edgeEnd, edgeGist, edgeHash, type Tuple } from "../../map/tuple.ts";
import type { Drafting } from "../../record/drafting.ts";
import type { ProposedEdge } from "../../record/rows.ts";

/** Two edges replace each stand-in: the new one, and the one that says so. */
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
        .among(state.amendments.standIns.where("operator", operator).map(({ edge }) => edge))
        .filter(({ hash }) => library.main.map.get(hash) && !library.main.isSuperseded(hash))
        .filter(({ tuple }) => !wasRefused(draft, edgeGist({ ...tuple, operator }, legend)));
      let proposal = 0;
      for (const [place, old] of waiting.entries()) {
        if (place % STAND_INS_PER_PROPOSAL === 0) {
          const [title, reason] = [
            `Edges that waited on ${operator}`,
            `They were filed as RT until ${operator} was approved`,
          ];
          proposal = draft.proposal({ kind: "edges", title, reason }, CARREL);
        }
        const filing = { draft, legend, time, proposal, old };
        const meant =
          state.edges.where("gist", edgeGist({ ...old.tuple, operator }, legend))[0] ??
          file(filing, { ...old.tuple, operator });
        const pins = [meant, old].map(({ seq, filed, hash }) => ({ seq, filed, hash }));
        file(
          filing,
          { subject: edgeEnd(meant.hash), operator: SUPERSEDES, object: edgeEnd(old.hash), mechanism: null },
          pins,
        );
      }
    }
  });
}

function wasRefused({ state }: Drafting, gist: string): boolean {
  return state.edges
    .where("gist", gist)
    .some(({ hash }) => state.items.get(`edge:${hash}`)?.status === "rejected");
}

interface Filing {
  draft: Drafting;
  legend: Legend;
  time: string;
  proposal: number;
  old: ProposedEdge;
}

function file({ draft, legend, time, proposal, old }: Filing, tuple: Tuple, pins?: Pin[]): Pin {
  const [hash, gist, seq] = [edgeHash(tuple, legend), edgeGist(tuple, legend), draft.nextSeq()];
  const { pointers, conversation } = old;
  draft.add({
    type: "edge.proposed",
    proposal,
    edge: hash,
    gist,
    tuple,
    seq,
    filed: time,
    pointers,
    pins,
    conversation,
  });
  return { seq, filed: time, hash };
}
