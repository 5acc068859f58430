import { z } from "zod";
import { timestamp } from "../../../base/core/machine.ts";
import { Marks, withoutMarks } from "./chatgpt-marks.ts";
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

const Part = z.union([
  z.string(),
  z.object({ content_type: z.string().nullish(), text: z.unknown().optional() }),
]);
const Message = z.object({
  author: z.object({ role: z.string() }),
  create_time: z.number().min(0).max(1e14).nullish(),
  recipient: z.string().nullish(),
  content: z.object({
    content_type: z.string(),
    parts: z.array(Part.nullable()).nullish(),
    text: z.string().nullish(),
  }),
  metadata: z
    .object({
      is_visually_hidden_from_conversation: z.boolean().nullish(),
      is_thinking_preamble_message: z.boolean().nullish(),
      model_slug: z.string().max(200).nullish(),
      attachments: z.array(z.object({ mime_type: z.string().nullish() })).nullish(),
      ...Marks.shape,
    })
    .nullish(),
});
type Message = z.infer<typeof Message>;

const Conversation = z.object({
  id: Id.nullish(),
  conversation_id: Id.nullish(),
  title: z.string().nullish(),
  current_node: Id.nullish(),
  mapping: z.record(z.string(), z.object({ parent: Id.nullish(), message: Message.nullish() })).nullish(),
});
type Nodes = Map<string, NonNullable<z.infer<typeof Conversation>["mapping"]>[string]>;

/** Some programs save a conversation with a list in place of the tree. */
const Listed = z.object({ messages: z.array(Message.extend({ id: Id.nullish() })).nullish() });

/** Every edit and regeneration forks the tree. The branch that ends at `current_node` is the one she last saw. */
export function readChatGpt(json: unknown, leaveOut: LeaveOut): PastTurn[] {
  const { id, conversation_id, title, current_node, mapping } = shaped(Conversation, json);
  const key = conversation_id ?? id;
  if (!key) throw new Malformed(["conversation_id"], "this is missing");
  const nodes: Nodes = mapping ? new Map(Object.entries(mapping)) : inLine(json);
  // A real export has conversations of which nothing is left but a title.
  if (nodes.size === 0) return [];
  if (mapping && current_node && !nodes.has(current_node))
    throw new Malformed(["current_node"], "this names no message");
  const branch = branchTo("mapping", (mapping && current_node) ?? newestLeaf(nodes), (node) => {
    const parent = nodes.get(node)?.parent ?? null;
    if (parent && !nodes.has(parent))
      throw new Malformed(["mapping", node, "parent"], "this names no message");
    return parent;
  });
  for (const [node, { message }] of nodes) if (message && !branch.has(node)) leaveOut("branches");

  return [...branch].flatMap((node) => {
    const message = nodes.get(node)?.message;
    const text = message ? wordsOf(message, leaveOut) : "";
    if (!message || !text.trim()) return [];
    const model = message.metadata?.model_slug;
    return {
      conversation: `chatgpt:${key}`,
      title: title ?? "",
      id: node,
      actor:
        message.author.role === "user"
          ? USER
          : { kind: "agent", name: model ? `ChatGPT (${model})` : "ChatGPT", id: null },
      said: message.create_time ? timeOf(message.create_time) : UNDATED,
      text,
    };
  });
}

function inLine(json: unknown): Nodes {
  const messages = shaped(Listed, json).messages ?? [];
  const ids = messages.map(({ id }, place) => id ?? `m${place}`);
  return new Map(messages.map((message, place) => [ids[place] ?? "", { parent: ids[place - 1], message }]));
}

function newestLeaf(nodes: Nodes): string | null {
  const parents = new Set([...nodes.values()].map(({ parent }) => parent));
  const time = (id: string): number => nodes.get(id)?.message?.create_time ?? 0;
  const ids = [...nodes.keys()];
  const leaves = ids.filter((id) => !parents.has(id)).sort((a, b) => time(a) - time(b));
  return leaves.at(-1) ?? ids[0] ?? null;
}

/** Seconds since 1970, with every stated digit; or milliseconds where seconds would be absurd. */
function timeOf(since: number): string {
  if (since >= 1e11) return new Date(since).toISOString();
  const fraction = /\.\d+$/.exec(String(since))?.[0] ?? "";
  return timestamp(new Date(Math.floor(since) * 1000)).replace("Z", `${fraction}Z`);
}

function wordsOf(message: Message, leaveOut: LeaveOut): string {
  const { author, content, metadata } = message;
  const omission = omissionOf(message);
  const words = (content.parts ?? [content.text ?? null]).flatMap((part) => {
    if (part === null || typeof part === "string") return part || [];
    if (typeof part.text === "string") return part.text;
    const kind = part.content_type ?? "";
    leaveOut(/image/.test(kind) ? "images" : /audio|video/.test(kind) ? "recordings" : "unknown");
    return [];
  });
  if (omission) {
    leaveOut(omission);
    return "";
  }
  // An attached image is also one of the parts, and is counted there.
  const attached = (metadata?.attachments ?? []).filter((file) => !file.mime_type?.startsWith("image/"));
  leaveOut("attachments", attached.length);
  const text = words.join("\n\n");
  return author.role === "user" ? text : withoutMarks(text, metadata, leaveOut);
}

/** Null for what was said between her and the model. */
function omissionOf({ author: { role }, recipient, content, metadata }: Message): Omission | null {
  const type = content.content_type;
  if (
    role === "system" ||
    metadata?.is_visually_hidden_from_conversation ||
    type.endsWith("editable_context")
  )
    return "hidden";
  if (recipient?.startsWith("canmore.")) return "documents";
  if (role === "tool" || (recipient ?? "all") !== "all") return "tools";
  if (type === "thoughts" || type === "reasoning_recap" || metadata?.is_thinking_preamble_message)
    return "reasoning";
  return ["user", "assistant"].includes(role) && ["text", "multimodal_text", "code"].includes(type)
    ? null
    : "unknown";
}
