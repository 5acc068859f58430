import { z } from "zod";
import { Actor, CARREL } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { jsonFile, Sha256, sha256 } from "../../base/core/hash.ts";
import type { FeatureList } from "../feature-list.ts";
import { type EventBody, eventHash, eventSchemas, type NewEvent, StoredEvent } from "./event.ts";

export const FORMAT = 1;

export const Entry = z.object({
  format: z.literal(FORMAT),
  number: z.int().min(1),
  /** The SHA-256 of the previous entry's file. */
  previous: Sha256.nullable(),
  time: z.iso.datetime(),
  actor: Actor,
  reason: z.string().min(1),
  events: z.array(StoredEvent),
  /** The SHA-256 of each file that came with this entry, by path. */
  files: z.record(z.string(), Sha256),
});
export type Entry = z.infer<typeof Entry>;

export interface RecordFile {
  path: string;
  content: Buffer;
}

/** What an entry's commit says of it. */
export interface Heading {
  subject: string;
  actor: Actor;
  reason: string;
}

/** The heading of an entry that Carrel makes of its own accord. */
export function byCarrel(subject: string, reason: string): Heading {
  return { subject, actor: CARREL, reason };
}

/** What someone wants to add to the record. */
export interface Draft extends Heading {
  events: NewEvent[];
  files?: RecordFile[];
}

/** The last entry of a record. */
export interface Link {
  entry: number;
  hash: string;
}

export type KnownEvent = EventBody & { actor: Actor };

/** The file of the entry that follows `last`. An event that a reader would refuse is refused here, before it is permanent. */
export function sealEntry(features: FeatureList, draft: Draft, last: Link | null, time: string): Buffer {
  const entry: Entry = {
    format: FORMAT,
    number: (last?.entry ?? 0) + 1,
    previous: last?.hash ?? null,
    time,
    actor: draft.actor,
    reason: draft.reason,
    events: draft.events.map((event) => {
      const body = features.derive(eventSchemas).get(event.type)?.parse(event);
      if (!body) throw new Error(`No feature declares the event ${event.type}.`);
      return { ...body, actor: event.actor ?? draft.actor, hash: eventHash(body) };
    }),
    files: Object.fromEntries((draft.files ?? []).map((file) => [file.path, sha256(file.content)])),
  };
  Entry.parse(entry);
  return jsonFile(entry);
}

export function newerFormat(format: number): CarrelError {
  return new CarrelError(
    "newer-format",
    `This library is stored in format ${format}, and this Carrel reads up to format ${FORMAT}.`,
    "Upgrade Carrel. Nothing was changed.",
  );
}

/** Reads an entry, and those of its events that this version knows. The format is looked at before all else. */
export function readEntry(
  features: FeatureList,
  bytes: Buffer,
): { entry: Entry; events: KnownEvent[] } | { problem: string } {
  let json: unknown;
  try {
    json = JSON.parse(bytes.toString());
  } catch {
    return { problem: "it is not JSON" };
  }
  const format = z.object({ format: z.int() }).safeParse(json).data?.format ?? FORMAT;
  if (format > FORMAT) throw newerFormat(format);
  const entry = Entry.safeParse(json);
  if (!entry.success) return { problem: `its ${entry.error.issues[0]?.path.join(".")} is malformed` };
  const events: KnownEvent[] = [];
  for (const stored of entry.data.events) {
    const body = features.derive(eventSchemas).get(stored.type)?.safeParse(stored);
    if (!body) continue;
    if (!body.success) return { problem: `its ${stored.type} event is malformed` };
    events.push({ ...body.data, actor: stored.actor });
  }
  return { entry: entry.data, events };
}
