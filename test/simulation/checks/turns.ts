import { sha256 } from "../../../src/base/core/hash.ts";
import type { Repo } from "../../support/github/index.ts";
import type { Events } from "../custody.ts";
import type { Written } from "../people.ts";
import type { Role } from "../schedule.ts";
import { showsEdge } from "./decisions.ts";
import { type Breaches, once } from "./once.ts";

/** A wording that was changed or deleted before anyone read it may have no turn. None may have two. */
export function* ofPost({ alias, wordings, deleted }: Written, events: Events, wasMisled: boolean): Breaches {
  const recorded = events("turn.recorded");
  const turns = recorded.filter((turn) => turn.alias === alias);
  const places = turns.map((turn) => wordings.map((text) => sha256(text)).indexOf(turn.sha256));
  const name = `"${wordings.at(-1)}"`;
  if (places.some((place, index) => place <= (places[index - 1] ?? -1)))
    yield `The turns of ${name} hold its wordings in the order ${places}.`;
  if (turns.some(({ replaces }, index) => replaces !== turns[index - 1]?.turn))
    yield `The turns of ${name} do not replace each other in order.`;

  const tombstones = (turn: string): unknown[] => events("turn.withdrawn").filter((one) => one.turn === turn);
  for (const { turn } of turns) {
    if (deleted) yield* once(tombstones(turn), `Tombstones of ${turn}`);
    else if (tombstones(turn).length > 0) yield `${name} is withdrawn, and nobody deleted it.`;
  }
  if (deleted) return;
  const current = places.filter((place) => place === wordings.length - 1);
  yield* once(current, `Turns of ${name}`);
  const responses = recorded.filter(({ answers }) => turns.some(({ turn }) => turn === answers));
  const asksNothing = alias.startsWith("review:") || wordings.some((text) => text.startsWith("/aside"));
  if (responses.length === 0 && !asksNothing) yield `${name} has no reply.`;

  const isCutShort = responses.some(({ failure, answer }) => failure || answer?.truncated);
  const edges = events("edge.proposed").filter(({ pointers }) =>
    pointers.some((pointer) => pointer.startsWith(`turn:${turns[0]?.turn}#`)),
  );
  const isToldWhy = events("finding.raised").some(({ message }) =>
    message.startsWith("The scribe could not"),
  );
  const isUnproven =
    wasMisled &&
    events("turn.noted").some(({ turn, note }) => turn === turns[0]?.turn && note.includes("not evidence"));
  const isExcused = edges.length === 0 && (isCutShort || isToldWhy || isUnproven);
  if (wordings.length === 1 && /^"\w+ goes with \w+\."$/.test(name) && !isExcused)
    yield* once(edges, `Edges drawn from ${name}`);
}

export function* ofReplies(repo: Repo, events: Events, written: Written[], failed: Set<Role>): Breaches {
  const recorded = events("turn.recorded");
  const replies = recorded.filter(({ answers }) => answers);
  for (const { turn, kind, answers, conversation, failure, answer } of replies) {
    const alias = recorded.find((asked) => asked.turn === answers)?.alias;
    const asked = written.find((post) => post.alias === alias)?.wordings[0] ?? "";
    const thread = events("conversation.opened").find((event) => event.conversation === conversation)?.thread;
    const shown = repo.commentsOn(thread ?? 0).filter(({ body }) => body.includes(`carrel:turn:${turn} `));
    // A sitting is announced, and may be taken up, before its one result.
    const isSitting = asked.startsWith("/council");
    const rivals = replies.filter(
      (reply) => reply.answers === answers && (!isSitting || reply.kind === "reply"),
    );
    if (!isSitting || kind === "reply") yield* once(rivals, `Replies to ${answers}`);
    yield* once(shown, `Comments that show ${turn}`);
    // A drop is refused when it is the collaborator's, or comes too late. What it decided is checked apart.
    const mayFail = asked.startsWith("/drop") || failed.has(isSitting ? "seat" : "performer");
    if ((failure || answer?.truncated) && !mayFail)
      yield `${turn} reports a failure: ${failure ?? "cut short"}.`;
    if (shown.some(({ body }) => body.includes("Checking"))) yield `${turn} is shown as still being checked.`;

    const scores = events("text.verified").filter(({ text }) => text === `turn:${turn}`);
    const withdrawn = events("turn.withdrawn").some((event) => event.turn === answers);
    if (kind === "reply" && !withdrawn && !answer?.truncated) yield* once(scores, `Scores of ${turn}`);
    for (const { seq } of events("edge.proposed").filter(({ after }) => after === turn)) {
      const pull = repo.openPulls().find(({ body }) => showsEdge(body, Number(seq)));
      if (pull && shown.some(({ body }) => !body.includes(`review #${pull.number}`)))
        yield `${turn} does not lead to #${pull.number}.`;
    }
  }
}
