import { plain } from "../../base/core/markdown-text.ts";
import { OVERREACH } from "../../kernel/agents/calling/caller.ts";
import { KEYWORDS_ONLY } from "../../kernel/agents/embeddings/embeddings.ts";
import { withoutPersonalNames } from "../../kernel/disclosure/personal.ts";
import { SECRET_REMOVED } from "../../kernel/library/pasted-secrets.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { MERGED_AFTER_DROP } from "../../kernel/proposals/decisions.ts";
import { FOREIGN_LANDING } from "../../kernel/proposals/landings.ts";
import { PULLS_FORBIDDEN } from "../../kernel/proposals/pull-requests.ts";
import { REWRITTEN } from "../../kernel/proposals/rewritten-main.ts";
import type { FixOutcome } from "../../kernel/record/events/findings.ts";
import type { Finding, Turn } from "../../kernel/record/rows.ts";
import { LAPSING } from "../backup/lapses.ts";
import { WORK } from "../backup/results.ts";
import { ALTERED_FILE, MISSING_FILE } from "../custody/crawl/findings.ts";
import { FORMATS_DIFFER, NEWER_RENDERER, SEALED_IN_PLAIN } from "../migration/findings.ts";
import { SITTING_FINDINGS } from "../sittings/engine/findings.ts";

export const LOW_SCORE = "low-score";
export const INVENTED_CITATION = "invented-citation";
export const MISQUOTATION = "misquotation";
export const WRONG_EDGE = "wrong-edge";
export const UNSUPPORTED_EDGE = "unsupported-edge";
export const MISSED_EDGE = "missed-edge";
export const WATCHER_FAILED = "watcher-failed";
export const BROKEN_RULES = "governance-fault";
export const INTRUSION = "record-intrusion";
export const PERSONAL_CONFLICT = "personal-conflict";

const FAILURES_LOOKED_BACK = 50;

/** `waiting` is not recorded: the evidence is still to come, and the check is made again on each run. */
export interface FixCheck {
  outcome: FixOutcome | "waiting";
  grounds: string;
}

export interface FindingKind {
  /** Markdown in code's own words. It goes where `/withhold` cannot reach, so it holds nothing that anyone said. */
  summary(view: LibraryView, finding: Finding): string;
  /** Absent when code cannot tell whether it was fixed. */
  check?(view: LibraryView, finding: Finding): FixCheck;
  /** The reply or the pull request already tells of it, so it needs no line of its own there. */
  evident?: true;
}

const confirmed = (grounds: string): FixCheck => ({ outcome: "confirmed", grounds });
const reopened = (grounds: string): FixCheck => ({ outcome: "reopened", grounds });
const waiting = (grounds: string): FixCheck => ({ outcome: "waiting", grounds });
const ownMessage: FindingKind["summary"] = (_, { message }) => plain(message);
const OF_FILE: FindingKind = {
  summary: ownMessage,
  check: () => waiting("The next crawl hashes the file. `carrel crawl` does so now."),
};
const OF_LAPSE: FindingKind = {
  summary: (_, { message }) => message,
  check: () => waiting("It is confirmed when `carrel mirror` next succeeds."),
};

const KINDS: Record<string, FindingKind> = {
  [LOW_SCORE]: ofReply(({ verified }) =>
    typeof verified?.verification.score === "number"
      ? verified.verification.score < verified.threshold
      : null,
  ),
  [INVENTED_CITATION]: ofReply(({ answer }) => answer?.citations.some(({ invented }) => invented) ?? null),
  [MISQUOTATION]: ofReply(({ answer }) => answer?.citations.some(({ misquoted }) => misquoted) ?? null),
  [WRONG_EDGE]: {
    summary: (view, finding) => `The auditor doubts ${edgeName(view, finding)}.`,
    check: isOffMap,
  },
  [UNSUPPORTED_EDGE]: {
    summary: (view, finding) =>
      `The verifier finds that its evidence does not support ${edgeName(view, finding)}.`,
    check: isOffMap,
    evident: true,
  },
  [MISSED_EDGE]: {
    summary: (view, finding) =>
      `The scribe missed a relation, which is now proposed as ${edgeName(view, finding)}.`,
    check: isOnMap,
    evident: true,
  },
  [WATCHER_FAILED]: {
    summary: (_, finding) => `The ${plain(roleIn(finding))} could not do its work.`,
    check: worksAgain,
  },
  [OVERREACH]: {
    summary: (_, finding) => `The ${plain(roleIn(finding))} tried something that it may not do.`,
  },
  [KEYWORDS_ONLY]: {
    summary: () =>
      "Embeddings could not be used in full, so some or all of the holdings were searched by keyword alone. `carrel search` with any words says why.",
  },
  [BROKEN_RULES]: {
    summary: ownMessage,
    check: ({ main }, { about }) =>
      main.rules.faults().some(({ path }) => about.startsWith(`${path}@`))
        ? reopened("On approved main, the file still cannot be read.")
        : confirmed("The file no longer has a fault."),
  },
  [FOREIGN_LANDING]: {
    summary: (_, { about, message }) =>
      message.startsWith(REWRITTEN)
        ? message
        : `Commit ${about.slice(0, 12)} came to main without the approval that it needs.`,
    check: ({ state }, { about }) =>
      state.standing.get().foreign?.to === about
        ? reopened("It is still not approved. `/ratify` approves it.")
        : confirmed("It no longer holds main up."),
  },
  [PERSONAL_CONFLICT]: {
    summary: (_, { message }) => message,
    check: ({ state }, { about }) =>
      state.map.conflicts.get(idIn(about))?.settled
        ? confirmed("She has settled it.")
        : reopened("Only the person whom it concerns can settle it."),
  },
  [ALTERED_FILE]: OF_FILE,
  [MISSING_FILE]: OF_FILE,
  [FORMATS_DIFFER]: {
    summary: (view, { message }) => plain(withoutPersonalNames(view, message)),
    check({ main, state }) {
      const { beside } = main.rules.formats();
      if (!beside) return confirmed("The migration is over.");
      return state.migration.streaks.get(beside.proposal)?.clean
        ? confirmed("The last comparison was clean.")
        : waiting("The next comparison will tell.");
    },
  },
  [NEWER_RENDERER]: { summary: ownMessage },
  [SEALED_IN_PLAIN]: { summary: ownMessage },
  ...Object.fromEntries(Object.entries(WORK).map(([type, work]) => [work.kind, ofBackup(type, work.failed)])),
  ...Object.fromEntries(Object.values(LAPSING).map(({ finding }) => [finding, OF_LAPSE])),
  ...Object.fromEntries(SITTING_FINDINGS.map((kind) => [kind, { summary: ownMessage }])),
  [SECRET_REMOVED]: { summary: ownMessage },
  [INTRUSION]: { summary: ownMessage },
  [PULLS_FORBIDDEN.kind]: { summary: ownMessage },
  [MERGED_AFTER_DROP]: {
    summary: (_, { about }) =>
      `The merge of proposal ${idIn(about)} took in something that had been dropped.`,
  },
};

/** A later version of Carrel may have raised a kind that this one does not know. */
export function kindOf({ kind }: Finding): FindingKind {
  const known = Object.hasOwn(KINDS, kind) ? KINDS[kind] : undefined;
  return known ?? { summary: (_, { about }) => plain(`${kind}: ${about}`) };
}

function ofBackup(type: string, failed: string): FindingKind {
  return {
    summary: () => failed,
    check: ({ state }, { about }) =>
      state.backup.attempts.get(`${type} ${idIn(about)}`)?.ok
        ? confirmed("It has worked since.")
        : reopened("Its last run failed. If you no longer use that place, mark this as expected."),
  };
}

function idIn(about: string): string {
  return about.slice(about.indexOf(":") + 1);
}

function roleIn({ about }: Finding): string {
  return about.slice(0, about.indexOf(":"));
}

function edgeName({ state }: LibraryView, { about }: Finding): string {
  return `edge ${shortSeq(state.edges.get(idIn(about))?.seq ?? "")}`;
}

/** A reply never changes, so it is mended by a newer answer to its question. `isFaulty` is null when it is not known. */
function ofReply(isFaulty: (reply: Turn) => boolean | null): FindingKind {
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
