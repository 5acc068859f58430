import { isUtf8 } from "node:buffer";
import type { Actor } from "../../base/core/actor.ts";
import { decodeText } from "../../base/core/decode.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { inMib, LIMITS } from "../../base/core/limits.ts";
import type { Overrides } from "../../kernel/library/governance/overrides.ts";
import { draftRemoval, withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import { draftAdvance } from "../../kernel/reconciler/agent-context.ts";
import { claim } from "../../kernel/reconciler/claims.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Conversation } from "../../kernel/record/rows.ts";
import type { RecordState } from "../../kernel/record/state.ts";
import { scopeNamed } from "../scope/named.ts";
import { opening, playable, readDirections, readOpening } from "./directions.ts";
import { membersMentioned } from "./members.ts";

/** A message over the limit is kept, though not answered, up to this size. */
const MOST_BYTES_KEPT = 16 * LIMITS.messageBytes;

export interface LocalMessage {
  actor: Actor;
  text: string | Buffer;
  /** A new one is opened when this is absent, with the template and the model that are given. */
  conversation?: string | undefined;
  template?: string | undefined;
  overrides?: Overrides | undefined;
  model?: string | undefined;
  /** What a new conversation is kept to, written as after `/only`. */
  only?: string | undefined;
}

/** Records words that were typed here, and not on a forge. Returns the new turn's id. */
export async function takeInLocally(worker: Worker, message: LocalMessage): Promise<string> {
  const { library } = worker;
  const { rules } = library.main;
  const { actor } = message;
  const bytes = asUtf8(message.text);
  const overLimit = bytes.length > LIMITS.messageBytes;
  const tooLong = (fate: string): CarrelError =>
    new CarrelError(
      "over-limit",
      `The message has ${bytes.length.toLocaleString("en")} bytes, over the limit of ${inMib(LIMITS.messageBytes)}, so ${fate}.`,
      "Add it as a file with `carrel add`, and ask about it.",
    );
  if (bytes.length > MOST_BYTES_KEPT) throw tooLong("it was neither recorded nor answered");
  const known =
    message.conversation === undefined ? null : conversationNamed(library.state, message.conversation);
  const given = {
    template: message.template ?? rules.settings().template,
    overrides: message.overrides ?? {},
  };
  if (message.template !== undefined || message.overrides) playable(rules, given);
  const { text: words, removed } = withoutKeys(library, bytes.toString());
  const text = overLimit ? "/aside" : words;
  const members = await membersMentioned(library, worker.connection?.forge, [{ actor, text }]);
  const { template, overrides, ...heard } = known
    ? { ...given, ...readDirections(library, text, members) }
    : readOpening(library, text, given, members);
  const scope = !known && message.only ? scopeNamed(library, message.only) : null;
  const setUp = { ...opening(rules, { template, overrides }), model: message.model };

  const heading = {
    subject: "Take in 1 turn",
    actor,
    reason: "Everything that is said is recorded before any model runs",
  };
  const turn = await library.append(heading, (draft, time) => {
    const conversation = known?.id ?? draft.conversation({ title: "", ...setUp }, actor);
    const id = draft.turn({ conversation, ...heard, actor, text: words });
    if (scope && heard.only === undefined)
      draft.add({ type: "conversation.changed", conversation, only: { turn: id, scope } });
    draftRemoval(draft, { removed, about: `turn:${id}`, place: `Turn ${id}`, turn: id });
    if (heard.kind !== "aside") draft.add(claim(worker, id, time));
    if (heard.kind === "message") draftAdvance(worker, draft, time, id, actor);
    return id;
  });
  if (overLimit) throw tooLong(`it was not answered. It is safe on the record as ${turn}`);
  return turn;
}

/** By Carrel's id, or by the name under which it was imported. */
export function conversationNamed(
  state: RecordState,
  name: string,
  advice = "Leave out --conversation to begin a new one.",
): Conversation {
  const found =
    state.conversations.get(name) ??
    state.conversations.last("alias", `import:${name.trim().normalize("NFC")}`, 1)[0];
  if (found) return found;
  const { conversation: last } = state.counters.get();
  const remedy = `${last > 0 ? `The latest is c${last}. ` : ""}${advice}`;
  throw new CarrelError("not-found", `There is no conversation ${JSON.stringify(name)}.`, remedy);
}

/** UTF-8 is kept byte for byte. Pointers count UTF-8 bytes, so text in another encoding is converted. */
function asUtf8(text: string | Buffer): Buffer {
  const given = Buffer.from(text);
  const decoded = isUtf8(given) ? given.toString() : decodeText(given)?.text;
  if (decoded === undefined) {
    throw new CarrelError(
      "bad-input",
      "The message is not text.",
      "To put a file in the library, use `carrel add`.",
    );
  }
  if (decoded.trim() === "")
    throw new CarrelError("bad-input", "The message is empty.", "Write a question, or `/help`.");
  return Buffer.from(decoded);
}
