import { CarrelError } from "../../base/core/errors.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { within } from "../../kernel/disclosure/personal-turns.ts";
import { bytesFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Library } from "../../kernel/library/library.ts";
import { proceedingsOf } from "../../kernel/library/proceedings.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { type RebuiltRequest, rebuildRequest } from "./replay.ts";
import { Resolver } from "./resolver.ts";

export interface SeenCall {
  manifest: string;
  role: string;
}

/** The calls behind a reply or a speech, its author's last one first. */
export function callsBehind(view: LibraryView, turn: Turn): SeenCall[] {
  const { turns } = view.state;
  const sitting = turn.sitting ? proceedingsOf(view, turn) : null;
  const asked = turns.get(turn.answers ?? "");
  if (turn.withdrawn || asked?.withdrawn || sitting?.stands === false) return [];
  const seats = (sitting?.steps ?? [])
    .filter(({ speech }) => turn.kind !== "speech" || speech === turn.id)
    .flatMap(({ manifest, seat }) => (manifest && seat ? { manifest, role: seat.name } : []));
  const calls = asked?.calls ?? [];
  const own = calls.findLast(({ role }) => role === turn.actor.name);
  return [...(own ? [own] : []), ...seats, ...calls.filter((call) => call !== own)];
}

/** A call's request, rebuilt from its manifest and checked against its hash. Withheld turns, other conversations' personal turns, and personal names are then taken out. */
export async function whatItSaw(
  library: Library,
  { conversation }: Turn,
  hash: string,
): Promise<RebuiltRequest & { altered: boolean }> {
  const { repository, state } = library;
  const commit = state.head.get().commit ?? "";
  const resolver = new Resolver(
    { paths: [], has: () => true, read: (path) => repository.read(commit, path) },
    repository,
  );
  const rebuild = async (manifest: string): Promise<RebuiltRequest> => {
    const rebuilt = await rebuildRequest(resolver, manifest);
    if ("rule" in rebuilt) throw new CarrelError("record-damaged", rebuilt.message, "Run `carrel check`.");
    return rebuilt;
  };
  const whole = await rebuild(hash);
  const chain = [whole.manifest];
  for (let { parent } = whole.manifest; parent; parent = chain.at(-1)?.parent ?? null)
    chain.push((await rebuild(parent)).manifest);
  const view = within(library, conversation);
  const hidden = chain
    .flatMap(({ sections }) => sections.flatMap(({ parts }) => parts))
    .filter((part) => part.startsWith("turn:") && !bytesFor("person", view, part))
    .flatMap((part) => state.texts.text(part).trim() || []);
  const sections = whole.sections.map((section) => ({
    ...section,
    text: disclosed(
      library,
      hidden.reduce((text, words) => text.replaceAll(words, "(withheld)"), section.text),
    ),
  }));
  const altered = sections.some(({ text }, place) => text !== whole.sections[place]?.text);
  return { ...whole, sections, altered };
}
