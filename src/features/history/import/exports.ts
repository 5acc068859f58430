import { decodeText } from "../../../base/core/decode.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { readChatGpt } from "./chatgpt.ts";
import { readClaude } from "./claude.ts";
import { type LeaveOut, type LeftOut, Malformed, type PastTurn, type Reader } from "./history.ts";
import { BrokenJson, itemsOf } from "./json-array.ts";
import type { Member } from "./members.ts";

/** A service is known by a field that only its conversations have. */
const READERS: Record<string, Reader> = { mapping: readChatGpt, chat_messages: readClaude };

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
  if (!/^\s*\[/.test(text)) throw fault(", at $", "this is not a list of conversations");
  const conversations: PastTurn[][] = [];
  try {
    for (const item of itemsOf(text))
      conversations.push(readerOf(item, conversations.length)(item, leaveOut));
    return conversations;
  } catch (error) {
    if (error instanceof Malformed)
      throw fault(`, at ${jsonPath([conversations.length, ...error.path])}`, error.message);
    if (!(error instanceof BrokenJson)) throw error;
    const line = text.slice(0, error.offset).split(/\r\n|\r|\n/).length;
    throw fault(`, line ${line}, in ${jsonPath([error.item])}`, error.message);
  }
}

function readerOf(item: unknown, place: number): Reader {
  const found = Object.entries(READERS).find(([field]) => typeof item === "object" && item && field in item);
  if (found) return found[1];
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
