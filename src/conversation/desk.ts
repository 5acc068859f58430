import { Caller } from "../agents/calling/caller.ts";
import { castOf, type SetUp } from "../agents/calling/cast.ts";
import type { Desk } from "../agents/calling/task.ts";
import { Embeddings } from "../agents/embeddings/embeddings.ts";
import { type Actor, actorKey } from "../core/actor.ts";
import { modelKey } from "../library/governance/overrides.ts";
import type { Library } from "../library/library.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import { VectorCache } from "../search/embeddings/vector-cache.ts";
import type { Search } from "../search/search.ts";
import type { Worker } from "./worker.ts";

export interface Occasion {
  setUp: SetUp;
  /** Whose budget pays. */
  payer: Actor;
  turn?: string | undefined;
  sitting?: number;
  signal?: AbortSignal | undefined;
}

/** Agents get the library's two readers, and never the library itself. */
export function deskFor(library: Library, search: Search, { setUp, payer, ...serving }: Occasion): Desk {
  const { state, main, machine, database } = library;
  const view = { state, main };
  const caller = new Caller({ view, machine, payer: actorKey(payer), ...serving });
  const { embeddings } = main.rules.settings();
  const openVectors = (binding: string): VectorCache => new VectorCache(machine, binding);
  return {
    view,
    search,
    cast: castOf(main.rules, setUp, machine.env),
    caller,
    embeddings: embeddings && new Embeddings(embeddings, { ...view, machine, database, openVectors }, caller),
  };
}

/** Takes a desk's calls, and returns the step that puts them in an entry. */
export function callsOf(desk: Desk | null): (draft: Drafting) => void {
  const { events, files } = desk?.caller.take() ?? { events: [], files: [] };
  return (draft) => {
    draft.add(...events);
    draft.attach(...files);
  };
}

/** The occasion of a person's turn. Whoever asks for it again pays for that, and may bring another model. */
export function occasionOf({ signal }: Worker, turn: Turn, conversation: Conversation): Occasion {
  const { by = turn.actor, model = conversation.model } = turn.retried ?? {};
  const overrides = Object.entries(conversation.overrides ?? {}).filter(
    ([key]) => model === conversation.model || !key.endsWith(modelKey("")),
  );
  const setUp = { template: conversation.template, model, overrides: Object.fromEntries(overrides) };
  return { setUp, payer: by, turn: turn.id, signal };
}
