import type { KnownEvent } from "../../../kernel/record/entry.ts";
import { eventHash } from "../../../kernel/record/event.ts";
import { manifestPath, turnPath } from "../../../kernel/record/paths.ts";
import type { Report } from "../faults.ts";
import type { Snapshot } from "../snapshot.ts";
import type { LoggedEntry } from "./entries.ts";

/** What an entry's events are held against. */
export interface EventWitness {
  record: Snapshot;
  /** The length of each sound file that came with the entry. */
  lengths: Map<string, number>;
  resolves(pointer: string): Promise<boolean>;
}

export async function checkEvents(
  { path, entry, events }: LoggedEntry,
  { record, lengths, resolves }: EventWitness,
  report: Report,
): Promise<void> {
  // The hash of an event of an unknown type can be checked all the same.
  entry.events.forEach((event, place) => {
    if (eventHash(event) === event.hash) return;
    report("event-hash", path, `Event ${place + 1} of this entry (${event.type}) does not match its hash.`);
  });
  for (const event of events) {
    if (event.type === "turn.recorded") {
      const file = turnPath(event.turn);
      if (entry.files[file] !== event.sha256 || (lengths.get(file) ?? event.bytes) !== event.bytes) {
        report("turn-hash", file, `This is not turn ${event.turn} as entry ${entry.number} describes it.`);
      }
    }
    if (event.type === "call.made" && !record.has(manifestPath(event.manifest))) {
      const message = `Entry ${entry.number} records a call by the ${event.role}, and its manifest is missing.`;
      report("call-manifest", manifestPath(event.manifest), message);
    }
    if (
      event.type === "memory.extended" ||
      event.type === "memory.adopted" ||
      event.type === "memory.noted"
    ) {
      const { voice, actor } = event;
      if (actor.kind !== "agent" || actor.name !== `voice/${voice}`)
        report(
          "memory-actor",
          path,
          `It has ${actor.name} add to the memory of ${voice}, which only ${voice} may do.`,
        );
    }
    for (const pointer of new Set(pointersIn(event))) {
      if (await resolves(pointer)) continue;
      report(
        "event-pointer",
        path,
        `Its ${event.type} event points to ${pointer}, which is not in the library.`,
      );
    }
  }
}

function pointersIn(event: KnownEvent): string[] {
  switch (event.type) {
    case "turn.recorded":
      return [
        ...(event.answer?.citations.flatMap((citation) => citation.pointers) ?? []),
        ...(event.answer?.unused ?? []),
        ...(event.answer?.consulted?.flatMap(({ passages }) => passages) ?? []),
      ];
    case "text.verified":
      return [
        event.text,
        ...event.verification.rulings.flatMap(({ claim, evidence }) => [claim, ...evidence]),
      ];
    case "retrieval.made":
      return [...event.keywords, ...event.near.map(({ pointer }) => pointer)];
    case "sitting.opened":
      return event.topic ? [event.topic] : [];
    case "sitting.decided":
      return [event.words];
    case "chorus.indexed":
      return [...event.added, ...event.retired];
    case "grove.planted":
      return [event.question];
    case "grove.grown":
      return event.sources;
    case "memory.distilled":
      return [event.pointer];
    case "edge.proposed":
      return event.pointers;
    case "artifact.proposed":
      return [event.from, ...event.sources.pointers];
    case "artifact.reviewed":
      return event.objections.flatMap(({ against, evidence }) => [...against, ...evidence]);
    default:
      return [];
  }
}
