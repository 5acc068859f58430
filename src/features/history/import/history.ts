import { z } from "zod";
import type { Actor } from "../../../base/core/actor.ts";

/** Another place's name for a conversation or a message. */
export const Id = z.string().min(1).max(500);

/** A turn that was said elsewhere. `conversation` and `id` are that place's names, by which it is known again. */
export interface PastTurn {
  conversation: string;
  title: string;
  id: string;
  actor: Actor;
  said: string;
  text: string;
}

/** What an export may hold that is not imported, in the singular and the plural. */
export const OMISSIONS = {
  branches: ["message on an abandoned branch", "messages on abandoned branches"],
  images: ["image", "images"],
  recordings: ["recording", "recordings"],
  attachments: ["attached file", "attached files"],
  documents: ["canvas or artifact", "canvases or artifacts"],
  tools: ["tool call or result", "tool calls or results"],
  reasoning: ["piece of a model's reasoning", "pieces of a model's reasoning"],
  hidden: ["system or hidden message", "system or hidden messages"],
  citations: ["citation mark with no address", "citation marks with no address"],
  oversized: ["message over the size limit", "messages over the size limit"],
  unknown: ["part of an unknown kind", "parts of an unknown kind"],
  empty: ["conversation with no words", "conversations with no words"],
} as const;
export type Omission = keyof typeof OMISSIONS;
export type LeftOut = Partial<Record<Omission, number>>;
export type LeaveOut = (what: Omission, number?: number) => void;

/** Reads one conversation of a service's export. It throws `Malformed` for one that it cannot follow. */
export type Reader = (conversation: unknown, leaveOut: LeaveOut) => PastTurn[];

/** Left blank, the time would be taken to be that of the import. */
export const UNDATED = "undated";
export const USER: Actor = { kind: "person", name: "User", id: null };

/** A fault at a path inside one conversation. */
export class Malformed extends Error {
  readonly path: PropertyKey[];

  constructor(path: PropertyKey[], problem: string) {
    super(problem);
    this.path = path;
  }
}

export function shaped<Value>(schema: z.ZodType<Value>, json: unknown): Value {
  const result = schema.safeParse(json, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  const wanted = issue?.code === "invalid_type" ? ` (${issue.expected})` : "";
  throw new Malformed(
    issue?.path ?? [],
    issue?.input === undefined ? "this is missing" : `this is not what an export has here${wanted}`,
  );
}

/** The ids from the root down to `leaf`. `field` holds the messages, and is named if their parents form a circle. */
export function branchTo(
  field: string,
  leaf: string | null,
  parentOf: (id: string) => string | null,
): Set<string> {
  const upward = new Set<string>();
  for (let id = leaf; id !== null; id = parentOf(id)) {
    if (upward.has(id)) throw new Malformed([field], "its messages follow one another in a circle");
    upward.add(id);
  }
  return new Set([...upward].reverse());
}
