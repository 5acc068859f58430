import { decodeText } from "../../../base/core/decode.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { readChatGpt } from "./chatgpt.ts";
import { readClaude } from "./claude.ts";
import { type LeaveOut, type LeftOut, Malformed, type PastTurn, type Reader } from "./history.ts";
import { BrokenJson, itemsOf } from "./json-array.ts";
import type { Member } from "./members.ts";

/** A service is known by fields that only its conversations have. One with no messages lacks the usual field. */
const READERS: [string[], Reader][] = [
  [["mapping"], readChatGpt],
  [["chat_messages"], readClaude],
  [["conversation_id", "title"], readChatGpt],
  [["conversation_id", "create_time"], readChatGpt],
  [["id", "title"], readChatGpt],
  [["id", "create_time"], readChatGpt],
  [["uuid", "name", "account"], readClaude],
];

export interface Export {
  turns: PastTurn[];
  leftOut: LeftOut;
}

/** Reads every file of an export to its end, so that a fault is found before anything is recorded. */
export function readExport(members: Member[]): Export {
  const turns = new Map<string, PastTurn>();
  const leftOut: LeftOut = {};
  const leaveOut: LeaveOut = (what, number = 1) => {
    if (number > 0) leftOut[what] = (leftOut[what] ?? 0) + number;
  };
  for (const member of members) {
    for (const conversation of conversationsIn(member, leaveOut)) {
      if (conversation.length === 0) leaveOut("empty");
      for (const turn of conversation) {
        // She cannot mend an export as she could her own file, so one long paste does not refuse it all.
        if (Buffer.byteLength(turn.text) > LIMITS.messageBytes) leaveOut("oversized");
        else turns.set(JSON.stringify([turn.conversation, turn.id]), turn);
      }
    }
  }
  return { turns: [...turns.values()], leftOut };
}

function conversationsIn({ name, read }: Member, leaveOut: LeaveOut): PastTurn[][] {
  const fault = (where: string, problem: string): CarrelError =>
    new CarrelError(
      "bad-input",
      `${name}${where}: ${problem}.`,
      "Give the export as ChatGPT or Claude sent it, or download it again. Nothing was imported.",
    );
  const text = decodeText(read())?.text ?? "";
  const isSingle = /^\s*\{/.test(text);
  if (!isSingle && !/^\s*\[/.test(text)) throw fault(", at $", "this is not a list of conversations");
  const list = isSingle ? `[${text}]` : text;
  const at = (place: number, ...path: PropertyKey[]): string => jsonPath(isSingle ? path : [place, ...path]);
  const conversations: PastTurn[][] = [];
  try {
    for (const item of itemsOf(list))
      conversations.push(readConversation(item, conversations.length, leaveOut));
    return conversations;
  } catch (error) {
    if (error instanceof Malformed)
      throw fault(`, at ${at(conversations.length, ...error.path)}`, error.message);
    if (!(error instanceof BrokenJson)) throw error;
    const line = list.slice(0, error.offset).split(/\r\n|\r|\n/).length;
    throw fault(`, line ${line}, in ${at(error.item)}`, error.message);
  }
}

/** Null for anything but a conversation from ChatGPT or Claude, such as a turn in a file of her own. */
export function readerOf(item: unknown): Reader | null {
  if (typeof item !== "object" || !item || "text" in item) return null;
  return READERS.find(([fields]) => fields.every((field) => field in item))?.[1] ?? null;
}

function readConversation(item: unknown, place: number, leaveOut: LeaveOut): PastTurn[] {
  const reader = readerOf(item);
  if (reader) return reader(item, leaveOut);
  throw new Malformed(
    [],
    place === 0
      ? "this is one JSON array, but not of ChatGPT's or Claude's conversations. A file of your own needs one turn on each line"
      : "this has neither ChatGPT's mapping nor Claude's chat_messages",
  );
}

function jsonPath(path: PropertyKey[]): string {
  const steps = path.map((key) =>
    typeof key === "string" && /^[a-z_]+$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
  );
  return `$${steps.join("")}`;
}
