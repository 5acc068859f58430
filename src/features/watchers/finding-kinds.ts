import { plain } from "../../base/core/markdown-text.ts";
import { OVERREACH } from "../../kernel/agents/calling/caller.ts";
import {
  confirmed,
  type FindingKind,
  type FixCheck,
  idIn,
  ownMessage,
  reopened,
  waiting,
} from "../../kernel/library/finding-kind.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import type { Finding, Turn } from "../../kernel/record/rows.ts";

export const LOW_SCORE = "low-score";
export const INVENTED_CITATION = "invented-citation";
export const MISQUOTATION = "misquotation";
export const WRONG_EDGE = "wrong-edge";
export const UNSUPPORTED_EDGE = "unsupported-edge";
export const MISSED_EDGE = "missed-edge";
export const WATCHER_FAILED = "watcher-failed";

const FAILURES_LOOKED_BACK = 50;

function roleIn({ about }: Finding): string {
  return about.slice(0, about.indexOf(":"));
}

function edgeName({ state }: LibraryView, { about }: Finding): string {
  return `edge ${shortSeq(state.edges.get(idIn(about))?.seq ?? "")}`;
}

/** A reply never changes, so it is mended by a newer answer to its question. `isFaulty` is null when it is not known. */
function ofReply(isFaulty: (reply: Turn) => boolean | null): Omit<FindingKind, "kind"> {
  const check: FindingKind["check"] = ({ state: { turns } }, { about }) => {
    let asked = turns.get(turns.get(idIn(about))?.answers ?? "");
    while (asked?.replacedBy && turns.get(asked.replacedBy)?.response) asked = turns.get(asked.replacedBy);
    if (asked?.owed) return waiting(`${asked.id} is being answered again.`);
    const latest = turns.where("answers", asked?.id ?? "").findLast(({ kind }) => kind === "reply");
    if (!latest || latest.withdrawn) return confirmed("The reply was withdrawn.");
    const faulty = isFaulty(latest);
    if (faulty === null)
      return { outcome: "unverifiable", grounds: `The newer reply, ${latest.id}, has no score.` };
    return faulty
      ? reopened(
          `${latest.id} still stands, with this fault. \`/retry ${asked?.id}\` asks for another reply.`,
        )
      : confirmed(`${latest.id} took its place, and does not have this fault.`);
  };
  return { summary: ownMessage, check, evident: true };
}

function isOffMap({ state, main }: LibraryView, { about }: Finding): FixCheck {
  const hash = idIn(about);
  if (state.items.get(about)?.status === "waiting")
    return reopened("The edge is still proposed. `/drop` refuses it.");
  if (!main.map.get(hash)) return confirmed("The edge is neither proposed nor on the map.");
  return main.stands(hash)
    ? reopened("The edge is still on the map.")
    : confirmed("The edge has been superseded or retracted.");
}

function isOnMap({ state, main }: LibraryView, { about }: Finding): FixCheck {
  if (main.map.get(idIn(about))) return confirmed("The edge is on the map.");
  return state.items.get(about)?.status === "waiting"
    ? waiting("Its proposal is not decided yet.")
    : reopened("The edge is not on the map. If you do not want it there, mark this as expected.");
}

function worksAgain({ state }: LibraryView, finding: Finding): FixCheck {
  const role = roleIn(finding);
  const failures = state.findings.last("kind", WATCHER_FAILED, FAILURES_LOOKED_BACK);
  const failed = (failures.findLast((other) => roleIn(other) === role) ?? finding).entry;
  const disposed = finding.history.at(-1);
  if (disposed?.step === "fixed" && failed > disposed.entry) return reopened(`The ${role} has failed again.`);
  return (state.usage.answered.get(role)?.entry ?? 0) > failed
    ? confirmed(`The ${role} has worked since.`)
    : waiting(`The ${role} has not run since it failed.`);
}

export const WATCHER_FINDINGS: FindingKind[] = [
  {
    kind: LOW_SCORE,
    ...ofReply(({ verified }) =>
      typeof verified?.verification.score === "number"
        ? verified.verification.score < verified.threshold
        : null,
    ),
  },
  {
    kind: INVENTED_CITATION,
    ...ofReply(({ answer }) => answer?.citations.some(({ invented }) => invented) ?? null),
  },
  {
    kind: MISQUOTATION,
    ...ofReply(({ answer }) => answer?.citations.some(({ misquoted }) => misquoted) ?? null),
  },
  {
    kind: WRONG_EDGE,
    summary: (view, finding) => `The auditor doubts ${edgeName(view, finding)}.`,
    check: isOffMap,
  },
  {
    kind: UNSUPPORTED_EDGE,
    summary: (view, finding) =>
      `The verifier finds that its evidence does not support ${edgeName(view, finding)}.`,
    check: isOffMap,
    evident: true,
  },
  {
    kind: MISSED_EDGE,
    summary: (view, finding) =>
      `The scribe missed a relation, which is now proposed as ${edgeName(view, finding)}.`,
    check: isOnMap,
    evident: true,
  },
  {
    kind: WATCHER_FAILED,
    summary: (_, finding) => `The ${plain(roleIn(finding))} could not do its work.`,
    check: worksAgain,
  },
  {
    kind: OVERREACH,
    summary: (_, finding) => `The ${plain(roleIn(finding))} tried something that it may not do.`,
  },
];
