import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import type { FeatureList } from "../feature-list.ts";
import { readEntry } from "./entry.ts";
import type { EventOf, EventType } from "./event.ts";
import { AGENT_FOLDS } from "./folds/agents.ts";
import { CONVERSATION_FOLDS } from "./folds/conversation.ts";
import type { Folding, Folds } from "./folds/fold.ts";
import { LIBRARY_FOLDS } from "./folds/library.ts";
import { PROPOSAL_FOLDS } from "./folds/proposals.ts";
import { entryPath, turnPath } from "./paths.ts";
import type { RecordState } from "./state.ts";

/** The kernel's fold of an event comes first. */
function foldsOf(features: FeatureList): Partial<Folds>[] {
  const own = { ...LIBRARY_FOLDS, ...CONVERSATION_FOLDS, ...AGENT_FOLDS, ...PROPOSAL_FOLDS };
  return [own, ...features.all("record").map(({ folds }) => folds)];
}

/** One commit of the record. Only entries and turns need their content. */
export interface RecordCommit {
  commit: string;
  files: { path: string; added: boolean; content: Buffer | null }[];
}

/**
 * Folds the commit that follows the state's head. A file is taken as it was when its entry came, so a later
 * commit that alters it changes nothing here; it is noted as an intrusion. A broken chain stops everything.
 */
export function foldCommit(state: RecordState, { commit, files }: RecordCommit): void {
  const last = state.head.get().link;
  const number = (last?.entry ?? 0) + 1;
  const path = entryPath(number);
  const contents = new Map(files.map((file) => [file.path, file.content]));
  const bytes = contents.get(path);
  const read = bytes ? readEntry(state.features, bytes) : null;
  if (read && "problem" in read) throw damaged(path, read.problem);

  const intruding = files.filter(
    (file) => !file.added || !(file.path === path || read?.entry.files[file.path]),
  );
  if (intruding.length > 0)
    state.intrusions.put(commit, { commit, paths: intruding.map((file) => file.path) });
  if (!bytes || !read) {
    state.head.set({ commit });
    return;
  }

  const { entry, events } = read;
  if (entry.number !== number || entry.previous !== (last?.hash ?? null)) {
    throw damaged(path, "it does not follow from the entry before it");
  }
  const link = { entry: number, hash: sha256(bytes) };
  for (const { actor, ...event } of events) {
    if (event.type === "turn.recorded") {
      const text = contents.get(turnPath(event.turn));
      if (!text || sha256(text) !== event.sha256)
        throw damaged(turnPath(event.turn), "it is not what was said");
      state.texts.put("turn", event.turn, text);
    }
    fold(event.type, event, { state, actor, time: entry.time, link });
  }
  for (const stored of Object.keys(entry.files))
    if (stored.startsWith("calls/")) state.stored.put(stored, {});
  state.head.set({ commit, link });
}

function fold<Type extends EventType>(type: Type, event: EventOf<Type>, folding: Folding): void {
  for (const folds of folding.state.features.derive(foldsOf)) folds[type]?.(event, folding);
}

function damaged(path: string, problem: string): CarrelError {
  return new CarrelError(
    "record-damaged",
    `The record is damaged at ${path}: ${problem}.`,
    "Run `carrel check` to see every fault, and restore the record branch from a sound copy. Nothing was changed.",
  );
}
