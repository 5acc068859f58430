import { z } from "zod";
import { Actor } from "../../base/core/actor.ts";
import { canonicalForm, Sha256, sha256 } from "../../base/core/hash.ts";
import { AGENT_EVENTS } from "./events/agents.ts";
import { AMENDMENT_EVENTS } from "./events/amendments.ts";
import { ARTIFACT_EVENTS } from "./events/artifacts.ts";
import { BACKUP_EVENTS } from "./events/backup.ts";
import { CHORUS_EVENTS } from "./events/chorus.ts";
import { COLLOQUY_EVENTS } from "./events/colloquy.ts";
import { CONVERSATION_EVENTS } from "./events/conversation.ts";
import { CRAWL_EVENTS } from "./events/crawl.ts";
import { FINDING_EVENTS } from "./events/findings.ts";
import { GRANT_EVENTS } from "./events/grants.ts";
import { LIBRARY_EVENTS } from "./events/library.ts";
import { MAP_EVENTS } from "./events/map.ts";
import { MIGRATION_EVENTS } from "./events/migration.ts";
import { PROPOSAL_EVENTS } from "./events/proposals.ts";
import { RETRIEVAL_EVENTS } from "./events/retrieval.ts";
import { ROUNDTABLE_EVENTS } from "./events/roundtable.ts";
import { SITTING_EVENTS } from "./events/sittings.ts";
import { VOICES_EVENTS } from "./events/voices.ts";

export const EventBody = z.discriminatedUnion("type", [
  ...LIBRARY_EVENTS,
  ...CONVERSATION_EVENTS,
  ...AGENT_EVENTS,
  ...RETRIEVAL_EVENTS,
  ...PROPOSAL_EVENTS,
  ...AMENDMENT_EVENTS,
  ...GRANT_EVENTS,
  ...ARTIFACT_EVENTS,
  ...FINDING_EVENTS,
  ...MAP_EVENTS,
  ...MIGRATION_EVENTS,
  ...BACKUP_EVENTS,
  ...CRAWL_EVENTS,
  ...SITTING_EVENTS,
  ...CHORUS_EVENTS,
  ...COLLOQUY_EVENTS,
  ...ROUNDTABLE_EVENTS,
  ...VOICES_EVENTS,
]);
export type EventBody = z.infer<typeof EventBody>;
export type EventType = EventBody["type"];
export type EventOf<Type extends EventType> = Extract<EventBody, { type: Type }>;

export const EVENT_TYPES: ReadonlySet<string> = new Set(
  EventBody.options.map((option) => option.shape.type.value),
);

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
