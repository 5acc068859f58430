import { z } from "zod";
import type { Actor } from "../../../base/core/actor.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import {
  branchTo,
  Id,
  type LeaveOut,
  Malformed,
  type Omission,
  type PastTurn,
  shaped,
  UNDATED,
  USER,
} from "./history.ts";
import { Cited, linksTo, listOf } from "./links.ts";

const Files = z
  .array(z.object({ file_name: z.string().nullish(), extracted_content: z.string().nullish().catch(null) }))
  .nullish();
const Citation = Cited.extend({ end_index: z.number().nullish(), details: Cited.nullish().catch(null) });
const Block = z.object({
  type: z.string(),
  text: z.string().nullish(),
  name: z.string().nullish(),
  citations: listOf(Citation),
});
type Block = z.infer<typeof Block>;
const Message = z.object({
  uuid: Id,
  parent_message_uuid: z.string().nullish(),
  sender: z.enum(["human", "user", "assistant", "system"]),
  created_at: z
    .string()
    .max(500)
    .refine((time) => time === "" || !Number.isNaN(Date.parse(time)), "is not a time")
    .nullish(),
  text: z.string().nullish(),
  content: z.array(Block).nullish(),
  attachments: Files,
  files: Files,
});
type Message = z.infer<typeof Message>;

const Conversation = z.object({
  uuid: Id,
  name: z.string().nullish(),
  current_leaf_message_uuid: z.string().nullish(),
  chat_messages: z.array(Message).nullish(),
});

const CLAUDE: Actor = { kind: "agent", name: "Claude", id: null };
const IMAGE = /\.(?:png|jpe?g|gif|webp|heic)$/i;
/** Claude turns a long paste into an attachment, with no name or with one of these. */
const PASTED =
  /^(?:|(?:paste|pasted[ _-]?(?:text|content)?|excerpt_from_previous_claude_message)[\d ()_-]*(?:\.(?:txt|md))?)$/i;

export function readClaude(json: unknown, leaveOut: LeaveOut): PastTurn[] {
  const { uuid, name, current_leaf_message_uuid: leaf, chat_messages } = shaped(Conversation, json);
  const messages = chat_messages ?? [];
  const branch = currentBranch(messages, leaf ?? null);
  leaveOut("branches", messages.length - branch.length);
  return branch.flatMap((message) => {
    if (message.sender === "system") {
      leaveOut("hidden");
      return [];
    }
    const actor = message.sender === "assistant" ? CLAUDE : USER;
    const text = wordsOf(message, leaveOut);
    const said = message.created_at || UNDATED;
    return text.trim()
      ? { conversation: `claude:${uuid}`, title: name ?? "", id: message.uuid, actor, said, text }
      : [];
  });
}

/** Older exports name no parents, and are read in order. Newer ones list every branch, the latest last. */
function currentBranch(messages: Message[], leaf: string | null): Message[] {
  const places = new Map<string, number>();
  for (const [place, { uuid }] of messages.entries()) {
    if (places.has(uuid))
      throw new Malformed(["chat_messages", place, "uuid"], "an earlier message has the same id");
    places.set(uuid, place);
  }
  if (!messages.some(({ parent_message_uuid: parent }) => places.has(parent ?? ""))) return messages;
  const end = leaf && places.has(leaf) ? leaf : (messages.at(-1)?.uuid ?? null);
  const branch = branchTo("chat_messages", end, (id) => {
    const place = places.get(id) ?? 0;
    const parent = messages[place]?.parent_message_uuid;
    if (parent && places.has(parent)) return parent;
    // A first message's parent is a made-up id of zeros. Any other gap is bridged, so that no words are lost.
    return parent?.startsWith("00000000-") ? null : (messages[place - 1]?.uuid ?? null);
  });
  return [...branch].flatMap((id) => messages[places.get(id) ?? 0] ?? []);
}

/** What was typed, and then what was pasted. */
function wordsOf(message: Message, leaveOut: LeaveOut): string {
  const attached = message.attachments ?? [];
  const others = (message.files ?? []).filter(
    (file) => !attached.some(({ file_name }) => file_name === file.file_name),
  );
  let words = typedIn(message, leaveOut);
  for (const { file_name, extracted_content: pasted } of [...attached, ...others]) {
    if (!pasted || !PASTED.test(file_name ?? "")) {
      leaveOut(IMAGE.test(file_name ?? "") ? "images" : "attachments");
      continue;
    }
    const longer = words.trim() ? `${words}\n\n${pasted}` : pasted;
    if (Buffer.byteLength(longer) > LIMITS.messageBytes) leaveOut("oversized");
    else words = longer;
  }
  return words;
}

/** Where there are blocks, `text` is a flattening of them that mixes reasoning and placeholders into the words. */
function typedIn({ text, content }: Message, leaveOut: LeaveOut): string {
  if (!content?.length) return text ?? "";
  return content
    .flatMap((block) => {
      if (block.type === "text" || block.type === "voice_note") return withLinks(block, leaveOut) || [];
      if (block.type !== "token_budget") leaveOut(omissionOf(block));
      return [];
    })
    .join("\n\n");
}

/** Each citation's link follows the words that it is for, and never splits a word or a number. */
function withLinks({ text, citations }: Block, leaveOut: LeaveOut): string {
  if (!text || citations.length === 0) return text ?? "";
  const characters = [...text];
  const isInside = (at: number): boolean =>
    /^[\w\p{sc=Latin}][.,]?[\w\p{sc=Latin}]/u.test(characters.slice(at - 1, at + 2).join("")) ||
    /^\d[.,]\d/.test(characters.slice(Math.max(0, at - 2), at + 1).join(""));
  const ending = new Map<number, Cited[]>();
  for (const { end_index, details, ...own } of citations) {
    const page = details?.url ? { ...details, title: details.title ?? own.title } : own;
    let end = Math.min(Math.max(1, Math.floor(end_index ?? Infinity)), characters.length);
    while (isInside(end)) end++;
    if (linksTo([page])) ending.set(end, [...(ending.get(end) ?? []), page]);
    else leaveOut("citations");
  }
  for (const [end, pages] of ending) characters[end - 1] += ` ${linksTo(pages)}`;
  return characters.join("");
}

function omissionOf({ type, name }: Block): Omission {
  if (type === "tool_use" && name === "artifacts") return "documents";
  if (type.includes("tool_")) return "tools";
  if (type.endsWith("thinking")) return "reasoning";
  return type === "image" ? "images" : "unknown";
}
