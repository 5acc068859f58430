import type { KnownEvent } from "../../../kernel/record/entry.ts";
import { type EventOf, type EventType, eventHash } from "../../../kernel/record/event.ts";
import type { AnyRecordPart } from "../../../kernel/record/folds/fold.ts";
import { manifestPath, turnPath } from "../../../kernel/record/paths.ts";
import type { Report, RuleCode } from "../faults.ts";
import type { Snapshot } from "../snapshot.ts";
import type { LoggedEntry } from "./entries.ts";

/** What an entry's events are checked against. */
interface EventContext {
  parts: AnyRecordPart[];
  record: Snapshot;
  /** The length of each sound file that came with the entry. */
  lengths: Map<string, number>;
  resolves(pointer: string): Promise<boolean>;
}

export async function checkEvents(
  { path, entry, events }: LoggedEntry,
  { parts, record, lengths, resolves }: EventContext,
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
    for (const fault of parts.flatMap((part) => part.faultIn?.(event) ?? []))
      report(fault.rule as RuleCode, path, fault.message);
    for (const pointer of new Set([...pointersIn(event), ...declaredPointers(parts, event.type, event)])) {
      const message = `Its ${event.type} event points to ${pointer}, which is not in the library.`;
      if (!(await resolves(pointer))) report("event-pointer", path, message);
    }
  }
}

function pointersIn(event: KnownEvent): string[] {
  switch (event.type) {
    case "turn.recorded":
      return [
        ...(event.answer?.citations.flatMap(({ pointers, pictured = [] }) => [...pointers, ...pictured]) ??
          []),
        ...(event.answer?.unused ?? []),
        ...(event.answer?.consulted?.flatMap(({ passages }) => passages) ?? []),
      ];
    case "text.verified":
      return [
        event.text,
        ...event.verification.rulings.flatMap(({ claim, evidence, cites = [], secondOpinion }) => [
          claim,
          ...evidence,
          ...cites,
          ...(secondOpinion?.evidence ?? []),
        ]),
        ...(event.verification.others ?? []).map(({ claim }) => claim),
      ];
    case "retrieval.made":
      return [...event.keywords, ...event.near.map(({ pointer }) => pointer)];
    case "edge.proposed":
      return event.pointers;
    case "edge.judged":
      return event.evidence;
    case "transcript.read":
      return event.passages;
    default:
      return [];
  }
}

function declaredPointers<Type extends EventType>(
  parts: AnyRecordPart[],
  type: Type,
  event: EventOf<Type>,
): string[] {
  return parts.flatMap(({ pointers }) => pointers?.[type]?.(event) ?? []);
}
