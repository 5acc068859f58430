import type { Repo } from "../../support/github/index.ts";
import type { PullIssue } from "../../support/github/model.ts";
import type { Events } from "../custody.ts";
import type { People } from "../people.ts";
import { type Breaches, once } from "./once.ts";

const RECORDED_AS = {
  "proposal.merged": "merge",
  "proposal.rejected": "close",
  "items.dropped": "drop",
} as const;

export function showsEdge(text: string, edge: number): boolean {
  return new RegExp(`^- (?:\\[x\\] )?\\*\\*Edge ${edge}:`, "m").test(text);
}

/** Each proposal has one pull request, and the record has it as the owner left it. */
export function* ofProposals(repo: Repo, events: Events, { refused }: People): Breaches {
  const founding = events("proposal.opened")[0];
  for (const { proposal, kind } of events("proposal.opened").filter((one) => one !== founding)) {
    const own = <T extends { proposal: number }>(all: T[]): T[] =>
      all.filter((one) => one.proposal === proposal);
    // One that the collaborator closed is replaced, if it cannot be reopened.
    const isVoid = ({ closedAt, events }: PullIssue): boolean =>
      closedAt !== null &&
      ![repo.owner, repo.world.actions.bot].includes(
        events.findLast(({ event }) => event === "closed")?.actor ?? repo.owner,
      );
    const pulls = repo.pulls().filter((one) => one.pull.branch === `proposal/${proposal}` && !isVoid(one));
    const held = [
      ...own(events("edge.proposed")).map(({ edge }) => `edge:${edge}`),
      ...own(events("items.moved")).flatMap(({ items }) => items),
    ];
    const dropped = events("items.dropped").flatMap(({ items }) => items);
    // With all its edges dropped, it is closed by Carrel, or never shown.
    const isEmptied = kind === "edges" && held.every((item) => dropped.includes(item));
    if (!isEmptied || pulls.length > 0) yield* once(pulls, `Pull requests of proposal/${proposal}`);
    const [merges, rejections] = [own(events("proposal.merged")), own(events("proposal.rejected"))];
    const [shown] = pulls;
    const isRefused = refused.includes(shown?.number ?? 0);
    if (merges.length > 0 && !shown?.pull.merge)
      yield `Proposal ${proposal} is recorded as merged, and nobody merged it.`;
    if (rejections.length > 0 && !isRefused)
      yield `Proposal ${proposal} is recorded as refused, and the owner did not close it.`;
    if (!shown) continue;
    const { number, pull, closedAt } = shown;
    const statuses = repo.statuses.filter(({ sha }) => sha === pull.head);
    const states = new Map(statuses.map(({ context, state }) => [context, state]));
    if (pull.merge) yield* once(merges, `Recorded merges of #${number}`);
    else if (isEmptied) yield* closedAt ? [] : [`#${number} is open, with nothing left to decide.`];
    else if (isRefused) yield* once(rejections, `Recorded refusals of #${number}`);
    else if (closedAt) yield `#${number} is closed, and nobody decided it.`;
    else if (
      states.size < (kind === "edges" ? 4 : 2) ||
      [...states.values()].some((state) => state !== "success")
    )
      yield `The checks of #${number} are ${JSON.stringify([...states])}.`;
  }
}

/** The owner's first word on an edge stands. An edge that she has not decided waits in one open pull request. */
export function* ofEdges(repo: Repo, events: Events, { decided }: People): Breaches {
  const decisions = events("proposal.merged", "proposal.rejected", "items.dropped");
  for (const { type, proposal, actor } of decisions.slice(1))
    if (actor.name !== repo.owner.login)
      yield `${type} of proposal ${proposal} is put down to ${actor.name}.`;
  for (const { edge: hash, seq } of events("edge.proposed")) {
    const edge = Number(seq);
    const hers = decided.filter((one) => one.edge === edge).map(({ how }) => how);
    const recorded = decisions
      .filter(({ items }) => items.includes(`edge:${hash}`))
      .map(({ type }) => RECORDED_AS[type]);
    for (const how of new Set(recorded)) {
      if (!hers.includes(how)) yield `The record has a ${how} of edge ${edge}, which the owner never made.`;
      yield* once(
        recorded.filter((one) => one === how),
        `Records of the ${how} of edge ${edge}`,
      );
    }
    // A drop that follows her merge is refused in words, or obeyed if Carrel had not yet seen the merge.
    const isSecondThought = hers[0] === "merge" && hers.includes("drop") && recorded.join() === "drop";
    if (outcomeOf(recorded.at(-1)) !== outcomeOf(hers[0]) && !isSecondThought)
      yield `The owner left edge ${edge} ${outcomeOf(hers[0])}, and the record has it ${outcomeOf(recorded.at(-1))}.`;
    const open = repo.openPulls().filter(({ body }) => showsEdge(body, edge));
    if (hers.length === 0) yield* once(open, `Open pull requests that show edge ${edge}`);
    else if (open.length > 0) yield `Edge ${edge} is decided, and is still offered in #${open[0]?.number}.`;
  }
}

function outcomeOf(how: string | undefined): string {
  return how === undefined ? "waiting" : how === "merge" ? "accepted" : "refused";
}
