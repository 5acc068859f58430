import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { count, series } from "../../base/core/words.ts";
import type { KeptTo, Scope } from "../record/events/conversation.ts";
import { turnNumber } from "../record/paths.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import { describeWork } from "./citation.ts";
import { hasTag } from "./tags.ts";
import type { LibraryView } from "./view.ts";

const WORKS_NAMED = 3;
const TITLE_CHARACTERS = 50;

/** What `/only` last said, up to and with a turn. Several turns may be on the record before the first is answered. */
export function scopeAt({ scopes = [] }: Conversation, turn?: string): Scope | null {
  const said = scopes.filter(({ from }) => turn === undefined || from <= turnNumber(turn));
  return said.toSorted((a, b) => a.from - b.from).at(-1)?.scope ?? null;
}

/** The works that a scope comes to now. One that was withdrawn is in none. */
export function resolveScope({ main }: LibraryView, scope: Scope): KeptTo {
  const works = main
    .works()
    .filter((work) => ("tag" in scope ? hasTag(work, scope.tag) : scope.works.includes(work.id)));
  return { ...scope, works: works.map(({ id }) => id) };
}

/** A reply is checked against the works that it was given. A turn that is asked again keeps to today's. */
export function keptToFor(view: LibraryView, id: string): KeptTo | undefined {
  const { turns, conversations } = view.state;
  const turn = turns.get(id);
  if (turn?.owed === "watching") return turns.get(turn.response ?? "")?.answer?.keptTo;
  const conversation = turn && conversations.get(turn.conversation);
  const scope = conversation && scopeAt(conversation, asOf(turn));
  return scope ? resolveScope(view, scope) : undefined;
}

function asOf({ id, retried }: Turn): string | undefined {
  return retried ? undefined : id;
}

/** In plain text, as in "the 3 works tagged “sleep”". */
export function describeKeptTo({ main }: LibraryView, { tag, works }: KeptTo): string {
  if (tag !== undefined) return `the ${count(works.length, "work")} tagged “${tag}”`;
  if (works.length === 0 || works.length > WORKS_NAMED)
    return `the ${count(works.length, "work")} that you named`;
  const named = main.manifest.works.among(works).map((work) => main.corrected(work));
  return series(named.map((work) => describeWork(work, TITLE_CHARACTERS)).sort());
}

export function keptToLine(view: LibraryView, keptTo: KeptTo): string {
  return `Kept to ${plain(describeKeptTo(view, keptTo))}.`;
}

/** Null unless no work is left in it. The whole library never stands in for an empty scope. */
export function emptyScope(keptTo: KeptTo | undefined): CarrelError | null {
  if (!keptTo || keptTo.works.length > 0) return null;
  return new CarrelError(
    "not-found",
    keptTo.tag === undefined
      ? "This conversation is kept to works that have all been withdrawn, so nothing was searched."
      : `This conversation is kept to the tag “${plain(keptTo.tag)}”, which no work has now, so nothing was searched.`,
    "Choose other works with `/only`, or the whole library with `/only off`.",
  );
}
