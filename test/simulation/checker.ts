import { rm } from "node:fs/promises";
import { sha256 } from "../../src/base/core/hash.ts";
import type { Repo } from "../support/github/index.ts";
import { isPerformer } from "../support/sample-cast.ts";
import { custodyFaults, type Events, eventsIn } from "./custody.ts";
import type { Ground } from "./ground.ts";
import type { Written } from "./people.ts";

type Breaches = Generator<string>;

/** Holds the record and the forge against what people know that they wrote. */
export async function breachesIn(
  { repo, hosted, models }: Ground,
  written: Written[],
  interruptions: number,
): Promise<string[]> {
  const events = await eventsIn(repo.git.dir);
  const clone = await hosted.clone(repo);
  const faults = await custodyFaults(clone);
  await rm(clone, { recursive: true });
  const replies = events("turn.recorded").filter(({ kind }) => kind === "reply").length;
  const dashboards = repo.issues.filter(({ labels }) => labels.includes("carrel-dashboard"));
  const paid = models.calls.filter(isPerformer).length;
  return [
    ...written.flatMap((post) => [...ofPost(post, events)]),
    ...ofReplies(repo, events),
    ...ofProposals(repo, events),
    ...(paid > replies + interruptions ? [`${paid} answers were paid for, and ${replies} given.`] : []),
    ...repo.issues
      .filter(({ labels }) => labels.includes("carrel-alarm"))
      .map(({ title }) => `Alarm: ${title}`),
    ...(dashboards.length > 1 ? [`There are ${dashboards.length} dashboards.`] : []),
    ...events("finding.raised").map(({ message }) => `Finding: ${message}`),
    ...models.rejections,
    ...faults,
  ];
}

function showsEdge(text: string, seq: string): boolean {
  return new RegExp(`^- (?:\\[x\\] )?\\*\\*Edge ${Number(seq)}:`, "m").test(text);
}

function* once(found: unknown[], what: string): Breaches {
  if (found.length !== 1) yield `${what}: ${found.length}, and not 1.`;
}

/** A wording that was changed or deleted before anyone read it may have no turn. None may have two. */
function* ofPost({ alias, wordings, deleted }: Written, events: Events): Breaches {
  const recorded = events("turn.recorded");
  const turns = recorded.filter((turn) => turn.alias === alias);
  const places = turns.map((turn) => wordings.map((text) => sha256(text)).indexOf(turn.sha256));
  const name = `"${wordings.at(-1)}"`;
  if (places.some((place, index) => place <= (places[index - 1] ?? -1)))
    yield `The turns of ${name} hold its wordings in the order ${places}.`;
  if (turns.some(({ replaces }, index) => replaces !== turns[index - 1]?.turn))
    yield `The turns of ${name} do not replace each other in order.`;

  if (deleted) {
    for (const { turn } of turns) {
      const tombstones = events("turn.withdrawn").filter((event) => event.turn === turn);
      yield* once(tombstones, `Tombstones of ${turn}`);
    }
    return;
  }
  const current = places.filter((place) => place === wordings.length - 1);
  yield* once(current, `Turns of ${name}`);
  const answered = recorded.some(({ answers }) => turns.some(({ turn }) => turn === answers));
  if (!answered && !wordings.some((text) => text.startsWith("/aside"))) yield `${name} has no reply.`;

  const subject = wordings.length === 1 && /^(\w+) goes with/.exec(wordings[0] ?? "")?.[1];
  const edges = events("edge.proposed").filter(({ pointers }) =>
    pointers.some((pointer) => pointer.startsWith(`turn:${turns[0]?.turn}#`)),
  );
  if (subject) yield* once(edges, `Edges drawn from ${name}`);
}

function* ofReplies(repo: Repo, events: Events): Breaches {
  const replies = events("turn.recorded").filter(({ answers }) => answers);
  for (const { turn, kind, answers, conversation, failure } of replies) {
    const thread = events("conversation.opened").find((event) => event.conversation === conversation)?.thread;
    const shown = repo.commentsOn(thread ?? 0).filter(({ body }) => body.includes(`carrel:turn:${turn} `));
    const rivals = replies.filter((reply) => reply.answers === answers);
    yield* once(rivals, `Replies to ${answers}`);
    yield* once(shown, `Comments that show ${turn}`);
    if (failure) yield `${turn} reports a failure: ${failure}.`;
    if (shown.some(({ body }) => body.includes("Checking"))) yield `${turn} is shown as still being checked.`;

    const scores = events("text.verified").filter(({ text }) => text === `turn:${turn}`);
    const withdrawn = events("turn.withdrawn").some((event) => event.turn === answers);
    if (kind === "reply" && !withdrawn) yield* once(scores, `Scores of ${turn}`);
    for (const { seq } of events("edge.proposed").filter(({ after }) => after === turn)) {
      const pull = repo.openPulls().find(({ body }) => showsEdge(body, seq));
      if (pull && shown.some(({ body }) => !body.includes(`review #${pull.number}`)))
        yield `${turn} does not lead to #${pull.number}.`;
    }
  }
}

function* ofProposals(repo: Repo, events: Events): Breaches {
  for (const { proposal } of events("proposal.opened").filter(({ kind }) => kind === "edges")) {
    const branch = `proposal/${proposal}`;
    const pulls = repo.pulls().filter(({ pull }) => pull.branch === branch);
    yield* once(pulls, `Pull requests of ${branch}`);
    for (const { number, pull, closedAt } of pulls) {
      const merges = events("proposal.merged").filter((event) => event.proposal === proposal);
      const statuses = repo.statuses.filter(({ sha }) => sha === pull.head);
      const states = new Map(statuses.map(({ context, state }) => [context, state]));
      if (pull.merge) yield* once(merges, `Recorded merges of #${number}`);
      else if (closedAt || merges.length > 0) yield `#${number} is decided, and nobody decided it.`;
      else if ([...states.values()].join() !== "success,success,success,success")
        yield `The checks of #${number} are ${JSON.stringify([...states])}.`;
    }
  }
  const accepted = events("proposal.merged").flatMap(({ items }) => items);
  for (const { edge, seq } of events("edge.proposed")) {
    const pulls = repo.pulls().filter(({ body }) => showsEdge(body, seq));
    yield* once(pulls, `Pull requests that show edge ${seq}`);
    if (pulls.some(({ pull }) => pull.merge) !== accepted.includes(`edge:${edge}`))
      yield `The record and the forge disagree on whether edge ${seq} was merged.`;
  }
}
