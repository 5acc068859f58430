import { z } from "zod";
import type { Actor } from "../../../base/core/actor.ts";
import {
  branchTo,
  type LeaveOut,
  Malformed,
  type Omission,
  type PastTurn,
  shaped,
  UNDATED,
  USER,
} from "./history.ts";

const Id = z.string().min(1).max(500);
const Files = z.array(z.object({ file_name: z.string().nullish() })).nullish();
const Block = z.object({ type: z.string(), text: z.string().nullish(), name: z.string().nullish() });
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
  chat_messages: z.array(Message),
});

const CLAUDE: Actor = { kind: "agent", name: "Claude", id: null };
const IMAGE = /\.(?:png|jpe?g|gif|webp|heic)$/i;

export function readClaude(json: unknown, leaveOut: LeaveOut): PastTurn[] {
  const { uuid, name, current_leaf_message_uuid: leaf, chat_messages: messages } = shaped(Conversation, json);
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

/** Where there are blocks, `text` is a flattening of them that mixes reasoning and placeholders into the words. */
function wordsOf({ text, content, attachments, files }: Message, leaveOut: LeaveOut): string {
  const attached = attachments ?? [];
  const others = (files ?? []).filter(
    (file) => !attached.some(({ file_name }) => file_name === file.file_name),
  );
  for (const { file_name } of [...attached, ...others])
    leaveOut(IMAGE.test(file_name ?? "") ? "images" : "attachments");
  if (!content?.length) return text ?? "";
  return content
    .flatMap((block) => {
      if (block.type === "text" || block.type === "voice_note") return block.text || [];
      if (block.type !== "token_budget") leaveOut(omissionOf(block));
      return [];
    })
    .join("\n\n");
}

function omissionOf({ type, name }: z.infer<typeof Block>): Omission {
  if (type === "tool_use" && name === "artifacts") return "documents";
  if (type.includes("tool_")) return "tools";
  if (type.endsWith("thinking")) return "reasoning";
  return type === "image" ? "images" : "unknown";
}
