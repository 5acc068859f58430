import { plain, quote } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { compareUrl, fileUrl, pullUrl } from "../../../base/forge/address.ts";
import { isPersonal, readAloud } from "../../../kernel/disclosure/personal.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import { retractionsBehind, staleScore } from "../../../kernel/disclosure/retracted.ts";
import { bytesFor, turnText } from "../../../kernel/disclosure/withdrawn.ts";
import { idIn, kindOf } from "../../../kernel/library/finding-kind.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import { MINUTES_FILE, proceedingsOf } from "../../../kernel/library/proceedings.ts";
import { keptToLine } from "../../../kernel/library/scope.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { branchOf } from "../../../kernel/proposals/contents.ts";
import { retractionNotes } from "../../../kernel/proposals/display/retractions.ts";
import { PULLS_FORBIDDEN } from "../../../kernel/proposals/pull-requests.ts";
import { RECORD_BRANCH } from "../../../kernel/record/paths.ts";
import type { Finding, Proposal, Turn } from "../../../kernel/record/rows.ts";
import { findingKey } from "../../../kernel/record/state.ts";
import { FindingTables } from "../../findings/record.ts";
import { turnLink } from "../../findings/text.ts";
import { scoreLine, verifierComment } from "../../verification/text.ts";
import { WATCHER_FAILED } from "../../watchers/finding-kinds.ts";
import { sourcesOf, withCitations } from "./citations.ts";
import { unfinishedMark } from "./unfinished.ts";

/** A reply as people read it. It is a function of the record, so any worker can tell whether a comment is up to date. */
export interface ReplyText {
  /** The reply, with each marker turned into a citation. */
  body: string;
  sources: string;
  /** The score, and whatever the watchers have to say. */
  remarks: string;
  /** What the commentators said, to be set apart from the rest. */
  gallery: string;
  /** Who answered, and the turn's id. */
  signature: string;
}

export const CHECKING = "*Checking…*";

export type PullOf = (proposal: Proposal) => number | null;

export function replyText(library: LibraryView, reply: Turn, pullOf: PullOf): ReplyText {
  const view = within(library, reply.conversation);
  const { state } = view;
  const bytes = bytesFor("person", view, `turn:${reply.id}`) ?? Buffer.alloc(0);
  const bare = { sources: "", remarks: "", gallery: "", signature: "" };
  if (reply.withdrawn) return { body: `*This turn (${reply.id}) was withdrawn.*`, ...bare };
  if (!reply.answer) return { body: paragraphs(bytes.toString(), notesOn(view, reply)), ...bare };

  const { citations, binding, truncated } = reply.answer;

  const watching = state.turns.get(reply.answers ?? "")?.owed === "watching" && !truncated;
  const { verified } = reply;
  const remarks = paragraphs(
    minutesLink(view, reply),
    warningsOn(reply),
    verified ? scoreLine(view, verified.verification) : watching && CHECKING,
    ...overrideLines(view, reply),
    verified && verifierComment(view, verified.verification, verified.threshold),
    notesOn(view, reply),
    ...proposalLines(view, reply, pullOf),
  );
  const author =
    folderOf(view, reply) ??
    (binding === OFFLINE
      ? `Offline: quotations chosen by ${chooserOf(reply)}`
      : plain(describeBinding(binding)));
  return {
    body: withCitations(view, bytes, citations),
    sources: sourcesOf(view, citations),
    remarks,
    gallery: galleryText(view, reply),
    signature: `${reply.actor.name === "performer" ? "" : `The ${reply.actor.name} · `}${author} · ${reply.id}, in reply to ${reply.answers}`,
  };
}

function chooserOf({ answer }: Turn): string {
  const { reranker, binding } = answer?.chosenBy ?? {};
  if (binding) return `the librarian, ${plain(describeBinding(binding))}`;
  if (reranker) return `the local model ${plain(reranker)}, with plain rules`;
  return answer?.chosenBy ? "plain rules" : "plain rules, with no model";
}

export function warningsOn({ answer }: Turn): string {
  const invented = answer?.citations.filter((citation) => citation.invented).length ?? 0;
  return paragraphs(
    answer?.truncated && `${unfinishedMark(answer)}${answer.stopped ? "" : " Ask for the rest."}`,
    invented > 0 &&
      `**${count(invented, "citation names", "citations name")} no source** that the model was shown.`,
  );
}

/** What was found and done behind a reply, apart from its score and its edges. */
export function notesOn(view: LibraryView, reply: Turn): string {
  return paragraphs(
    reply.answer?.keptTo && keptToLine(view, reply.answer.keptTo),
    retractionNotes(view, retractionsBehind(view, reply)),
    ...(view.state.turns.get(reply.answers ?? "")?.notes ?? []).map(plain),
    ...[reply.answers ?? "", reply.id]
      .flatMap((id) => view.state.findings.where("turn", id))
      .filter((finding) => !isEvident(view, finding, reply))
      .map((finding) => findingLine(view, finding)),
    reply.burst &&
      `**A burst of findings:** ${reply.burst.findings} within ${count(reply.burst.turns, "turn")}. \`/findings\` lists them.`,
    ...view.state.features.all("underReply").flatMap((linesOf) => linesOf(view, reply)),
  );
}

function minutesLink(view: LibraryView, reply: Turn): string | null {
  const sitting = proceedingsOf(view, reply);
  if (!sitting?.minutes) return null;
  const link = view.forge
    ? `[The full minutes](${fileUrl(view.forge, RECORD_BRANCH, `${sitting.folder}/${MINUTES_FILE}`)})`
    : `The full minutes: \`carrel minutes ${sitting.number}\``;
  return `${link}. They are not checked against your holdings.`;
}

/** Each seat's model is named beside its words, so a sitting signs with its folder. */
function folderOf(view: LibraryView, reply: Turn): string | null {
  const { forge } = view;
  const folder = proceedingsOf(view, reply)?.folder;
  if (!folder) return null;
  return forge ? `[its folder](${fileUrl(forge, RECORD_BRANCH, folder)})` : `\`${folder}\` on the record`;
}

export function remarksOn({ state }: LibraryView, reply: Turn): Turn[] {
  return state.turns.where("about", reply.id).filter((remark) => state.stands(remark));
}

function galleryText(view: LibraryView, reply: Turn): string {
  const remarks = remarksOn(view, reply).map(
    (remark) =>
      `> **The ${remark.actor.name}** (${plain(describeBinding(remark.answer?.binding ?? ""))}, ${remark.id})\n>\n${quote(turnText(view.state, remark))}`,
  );
  return remarks.length > 0
    ? paragraphs("**From the gallery:** onlookers' remarks, which are not checked", ...remarks)
    : "";
}

/** The proposals that hold the edges drawn from a reply. */
export function proposalsAfter({ state }: LibraryView, reply: Turn): { proposal: Proposal; edges: number }[] {
  const items = state.items.among(reply.edges.map((hash) => `edge:${hash}`));
  return state.proposals.among(items.map(({ proposal }) => String(proposal))).map((proposal) => ({
    proposal,
    edges: items.filter((item) => item.proposal === proposal.number).length,
  }));
}

function proposalLines(view: LibraryView, reply: Turn, pullOf: PullOf): string[] {
  const { forge, state } = view;
  return proposalsAfter(view, reply).map(({ proposal, edges }) => {
    const news = `${count(edges, "edge")} proposed for your map`;
    const pull = pullOf(proposal);
    if (!forge)
      return `${news}: read ${edges === 1 ? "it" : "them"} with \`carrel proposals ${proposal.number}\`.`;
    if (pull) return `${news}: [review #${pull}](${pullUrl(forge, pull)}).`;
    if (state.standing.get().foreign) return `${news}. Proposals wait until main is ratified.`;
    const advice = state.findings.get(findingKey(PULLS_FORBIDDEN)) ? ` ${PULLS_FORBIDDEN.message}` : "";
    return `${news}: [open the pull request](${compareUrl(forge, branchOf(proposal.number))}).${advice}`;
  });
}

export function overrideLines(view: LibraryView, reply: Turn): string[] {
  const stale = reply.verified && staleScore(view, reply.verified.verification);
  return view.state
    .of(FindingTables)
    .overrides.startingWith(`${reply.id} `)
    .map(({ score, by, command }) => {
      const why = command ? ` (reason in ${turnLink(view, command)})` : "";
      return `**${score}%** · scored by ${plain(by.name)}${why}${stale ? ` · ${stale}` : ""}`;
    });
}

/** The line of a score that could not be given already says why. */
function isEvident(view: LibraryView, finding: Finding, { id, verified }: Turn): boolean {
  const { kind, about, message } = finding;
  const unscored = verified?.verification.unscored;
  if (unscored && kind === WATCHER_FAILED && about === `verifier:${id}`)
    return message.endsWith(unscored.message);
  return kindOf(view, finding).evident === true;
}

function findingLine(view: LibraryView, { about, message }: Finding): string {
  const edge = about.startsWith("edge:") ? view.state.edges.get(idIn(about)) : null;
  if (!edge) return plain(message);
  if (isPersonal(view, edge.tuple))
    return `The auditor doubts edge ${shortSeq(edge.seq)}, on a personal matter.`;
  return `The auditor doubts edge ${shortSeq(edge.seq)}, “${plain(readAloud(view, edge.tuple))}”. ${plain(message)}`;
}
