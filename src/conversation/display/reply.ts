import { plain } from "../../core/markdown-text.ts";
import { count, paragraphs } from "../../core/words.ts";
import { compareUrl, pullUrl } from "../../forge/address.ts";
import { OFFLINE } from "../../library/governance/binding.ts";
import { readAloud } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import { branchOf } from "../../proposals/contents.ts";
import { describeBinding } from "../../proposals/display/opinions.ts";
import type { Shelf } from "../../proposals/display/quotation.ts";
import { PULLS_FORBIDDEN } from "../../proposals/pull-requests.ts";
import type { Finding, Proposal, Turn } from "../../record/rows.ts";
import { findingKey } from "../../record/state.ts";
import { sourcesOf, withCitations } from "./citations.ts";
import { scoreLine, verifierComment } from "./verification.ts";

/** A reply as people read it. It is a function of the record, so any worker can tell whether a display is true. */
export interface ReplyText {
  /** The reply, with each marker turned into a citation. */
  body: string;
  sources: string;
  /** The score, and whatever the watchers have to say. */
  remarks: string;
  /** Who answered, and the turn's id. */
  signature: string;
}

export type PullOf = (proposal: Proposal) => number | null;

export function replyText(shelf: Shelf, reply: Turn, pullOf: PullOf): ReplyText {
  const { state } = shelf;
  const bytes = state.texts.bytes(`turn:${reply.id}`) ?? Buffer.alloc(0);
  if (reply.withdrawn)
    return { body: `*This turn (${reply.id}) was withdrawn.*`, sources: "", remarks: "", signature: "" };
  if (!reply.answer) return { body: bytes.toString(), sources: "", remarks: "", signature: "" };

  const { citations, binding, truncated } = reply.answer;

  const invented = citations.filter((citation) => citation.invented).length;
  const watching = state.turns.get(reply.answers ?? "")?.owed === "watching" && !truncated;
  const { verified } = reply;
  const remarks = paragraphs(
    truncated &&
      "**This reply was cut off** at its limit of tokens, so it was not checked. Ask for the rest.",
    invented > 0 &&
      `**${count(invented, "citation names", "citations name")} no source** that the model was shown.`,
    verified ? scoreLine(verified.verification) : watching && "*Checking…*",
    verified && verifierComment(shelf, verified.verification, verified.threshold),
    ...state.findings.where("turn", reply.id).map((finding) => findingLine(shelf, finding)),
    ...proposalLines(shelf, reply, pullOf),
  );
  const author =
    binding === OFFLINE
      ? "Offline: quotations chosen by plain rules, with no model"
      : plain(describeBinding(binding));
  return {
    body: withCitations(shelf, bytes, citations),
    sources: sourcesOf(shelf, citations),
    remarks,
    signature: `${author} · ${reply.id}, in reply to ${reply.answers}`,
  };
}

/** The proposals that hold the edges drawn from a reply. */
export function proposalsAfter({ state }: Shelf, reply: Turn): { proposal: Proposal; edges: number }[] {
  const items = state.items.among(reply.edges.map((hash) => `edge:${hash}`));
  return state.proposals.among(items.map(({ proposal }) => String(proposal))).map((proposal) => ({
    proposal,
    edges: items.filter((item) => item.proposal === proposal.number).length,
  }));
}

function proposalLines(shelf: Shelf, reply: Turn, pullOf: PullOf): string[] {
  const { forge, state } = shelf;
  return proposalsAfter(shelf, reply).map(({ proposal, edges }) => {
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

function findingLine(shelf: Shelf, { about, message }: Finding): string {
  const edge = about.startsWith("edge:") ? shelf.state.edges.get(about.slice("edge:".length)) : null;
  if (!edge) return plain(message);
  return `The auditor doubts edge ${shortSeq(edge.seq)}, “${plain(readAloud(shelf, edge.tuple))}”. ${plain(message)}`;
}
