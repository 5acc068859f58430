import { z } from "zod";
import { Actor } from "../../base/core/actor.ts";
import { canonicalForm, Sha256, sha256 } from "../../base/core/hash.ts";
import type { FeatureList } from "../feature-list.ts";
import { AGENT_EVENTS } from "./events/agents.ts";
import { CONVERSATION_EVENTS } from "./events/conversation.ts";
import { LIBRARY_EVENTS } from "./events/library.ts";
import { PROPOSAL_EVENTS } from "./events/proposals.ts";

const KERNEL_EVENTS = [...LIBRARY_EVENTS, ...CONVERSATION_EVENTS, ...AGENT_EVENTS, ...PROPOSAL_EVENTS];

export type EventSchema = z.ZodType<{ type: string }> & { shape: { type: z.ZodLiteral<string> } };

/** The events of a list of schemas, by type. */
export type EventsIn<Schemas extends readonly EventSchema[]> = {
  [Schema in Schemas[number] as z.infer<Schema>["type"]]: z.infer<Schema>;
};

/** Every event, by type. Each feature's `record.ts` adds its own. */
export interface Events extends EventsIn<typeof KERNEL_EVENTS> {}

export type EventType = keyof Events;
export type EventOf<Type extends EventType> = Events[Type];
export type EventBody = Events[EventType];

/** The schema of each event that these features know, by type. */
export function eventSchemas(features: FeatureList): Map<string, z.ZodType<EventBody>> {
  const schemas = [...KERNEL_EVENTS, ...features.all("record").flatMap(({ events }) => events)];
  return new Map(
    schemas.map((schema) => [schema.shape.type.value, schema as z.ZodType as z.ZodType<EventBody>]),
  );
}

/** An event on its way to the record. Without an actor of its own, it takes its entry's. */
export type NewEvent = EventBody & { actor?: Actor };

/** An event as it is stored, of a type that this version may not know. */
export const StoredEvent = z.looseObject({ type: z.string(), actor: Actor, hash: Sha256 });
export type StoredEvent = z.infer<typeof StoredEvent>;

/** As with an edge, who filed an event is no part of what it means. */
export function eventCanonicalForm(event: object): string {
  const meaning = Object.entries(event).filter(([field]) => field !== "actor" && field !== "hash");
  return canonicalForm({ version: 1, event: Object.fromEntries(meaning) });
}

export function eventHash(event: object): string {
  return sha256(eventCanonicalForm(event));
}
