import { actorKey } from "../../../base/core/actor.ts";
import type { CONVERSATION_EVENTS, Scope } from "../events/conversation.ts";
import { turnNumber } from "../paths.ts";
import type { RecordState } from "../state.ts";
import { countUpTo, type FoldsFor } from "./fold.ts";

export const CONVERSATION_FOLDS: FoldsFor<typeof CONVERSATION_EVENTS> = {
  "conversation.opened": ({ type: _, conversation: id, ...opening }, { state }) => {
    countUpTo(state, "conversation", Number(id.slice(1)));
    const fresh = {
      changes: [],
      paused: false,
      closed: false,
      replies: 0,
      unaudited: 0,
      auditedThrough: null,
      owesAudit: false,
    };
    state.conversations.put(id, { id, ...opening, ...fresh });
  },

  "conversation.changed": ({ conversation, paused, closed, title, renamed, only }, { state }) => {
    if (only) keepTo(state, conversation, only.turn, only.scope);
    state.conversations.update(conversation, (was) => ({
      title: title ?? was.title,
      ...(renamed && { renamed }),
      paused: paused ?? was.paused,
      closed: closed ?? was.closed,
      owesAudit: (closed ?? was.owesAudit) && was.unaudited > 0,
    }));
  },

  "template.chosen": ({ conversation, template, version, overrides, reason }, { state, actor: by, time }) =>
    state.conversations.update(conversation, ({ changes }) => ({
      template,
      version,
      overrides,
      changes: [...changes, { what: `/template ${template}`, by, time, reason }],
    })),

  "role.swapped": ({ conversation, role, model, reason }, { state, actor: by, time }) =>
    state.conversations.update(conversation, ({ overrides, changes }) => ({
      overrides: { ...overrides, [`${role}.model`]: model },
      changes: [...changes, { what: `/swap ${role} ${model}`, by, time, reason }],
    })),

  "turn.recorded": ({ type: _, turn: id, ...turn }, { state, actor, time }) => {
    countUpTo(state, "turn", turnNumber(id));
    const onForge = state.conversations.get(turn.conversation)?.thread !== undefined;
    state.turns.put(id, {
      id,
      ...turn,
      // Filed apart, so that a long sitting does not push a conversation's own turns out of reach.
      conversation: turn.kind === "speech" ? `${turn.conversation}/${turn.sitting}` : turn.conversation,
      actor,
      said: turn.said ?? time,
      owed: turn.kind === "message" || turn.kind === "command" ? "response" : null,
      claim: null,
      response: null,
      tokens: 0,
      replacedBy: null,
      withdrawn: null,
      comment: null,
      unshown: onForge && turn.answers !== undefined,
      verified: null,
      edges: [],
    });
    if (turn.only !== undefined) keepTo(state, turn.conversation, id, turn.only);
    if (turn.replaces) state.turns.update(turn.replaces, { replacedBy: id });
    if (turn.answers)
      state.turns.update(turn.answers, { response: id, owed: turn.kind === "reply" ? "watching" : null });
    if (actor.kind === "person") state.usage.people.put(actorKey(actor), { name: actor.name });
    if (turn.kind === "reply") {
      countUpTo(state, "replies", state.counters.get().replies + 1);
      const { citations = [], recalled = [] } = turn.answer ?? {};
      state.map.lean(`turn:${id}`, [
        ...citations.flatMap(({ pointers }) => pointers),
        ...recalled.map((hash) => `edge:${hash}`),
      ]);
      state.conversations.update(turn.conversation, (was) => ({
        replies: was.replies + 1,
        unaudited: was.unaudited + 1,
      }));
    }
  },

  "turn.claimed": ({ turn, worker, until }, { state }) =>
    state.turns.update(turn, { claim: { worker, until } }),

  "turn.obeyed": ({ type: _, turn, ...obeyed }, { state }) =>
    state.turns.update(turn, { obeyed, owed: "response" }),

  "turn.released": ({ turn }, { state }) => state.turns.update(turn, { claim: null }),

  "turn.retried": ({ turn, model }, { state, actor }) =>
    state.turns.update(turn, { owed: "response", tokens: 0, notes: [], retried: { by: actor, model } }),

  "turn.settled": ({ turn }, { state }) => {
    state.turns.update(turn, { owed: null });
    const response = state.turns.get(turn)?.response ?? null;
    if (response) state.turns.update(response, { tally: state.tally() });
    showAgain(state, response);
  },

  "turn.shown": ({ turn, comment, current }, { state }) =>
    state.turns.update(turn, { comment, unshown: !current }),

  // It is there to be read by people.
  "transcript.read": () => {},

  "turn.withdrawn": ({ turn, cause }, { state }) => {
    const earlier = state.turns.get(turn)?.withdrawn;
    state.turns.update(turn, { withdrawn: earlier === "withheld" ? earlier : cause });
    // A reply is deleted only together with its thread, and then there is nowhere to show it.
    if (cause === "deleted" || earlier === "deleted") state.turns.update(turn, { unshown: false });
    else showAgain(state, state.turns.get(turn)?.about ?? turn);
  },
};

function keepTo(state: RecordState, conversation: string, turn: string, scope: Scope | null): void {
  state.conversations.update(conversation, ({ scopes = [] }) => ({
    scopes: [...scopes, { from: turnNumber(turn), scope }],
  }));
}

export function showAgain(state: RecordState, id: string | null): void {
  const turn = id ? state.turns.get(id) : null;
  if (
    turn?.answers &&
    turn.withdrawn !== "deleted" &&
    state.conversations.get(turn.conversation)?.thread !== undefined
  ) {
    state.turns.update(turn.id, { unshown: true });
  }
}
