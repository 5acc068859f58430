import type { Actor } from "../../base/core/actor.ts";
import type { Forge } from "../../base/forge/forge.ts";
import type { LibraryView } from "../../kernel/library/view.ts";

/** Lines such as `/only` may stand above it. */
const MENTION = /^\s*@([\p{L}\p{N}](?:[\p{L}\p{N}\p{M}_.-]{0,60}[\p{L}\p{N}\p{M}_])?)(\/\w)?/mu;
const CARREL_ITSELF = /^(carrel|github-actions)\b/;

/** Those of the names that were looked up which belong to the library's people, in lower case. */
export type Members = ReadonlySet<string>;

export function mentionIn(text: string): string {
  return MENTION.exec(text)?.[1]?.normalize().toLowerCase() ?? "";
}

/**
 * Looks up whom each text opens by mentioning. A member is someone who speaks in the library, or a collaborator on its
 * forge. Anyone else is taken for an author, as in "@smith2020 says otherwise".
 */
export async function membersMentioned(
  { state, main }: LibraryView,
  forge: Forge | undefined,
  posts: { actor: Actor; text: string }[],
): Promise<Members> {
  const members = new Set<string>();
  const mentions = new Map(posts.map(({ text }) => [mentionIn(text), text]));
  for (const [name, text] of mentions) {
    if (!name || main.rules.role(name) || CARREL_ITSELF.test(name)) continue;
    const people = [...state.usage.people.all(), ...posts.map(({ actor }) => actor)];
    const isTeam = MENTION.exec(text)?.[2] && name === forge?.address.owner.toLowerCase();
    const isKnown = isTeam || people.some((person) => namesOf(person.name).includes(name));
    if (isKnown || (/^[\w.-]+$/.test(name) && (await forge?.isCollaborator(name)))) members.add(name);
  }
  return members;
}

/** A surname alone is how an author is cited, so it names no member. */
function namesOf(person: string): string[] {
  const words = person.normalize().toLowerCase().trim().split(/\s+/);
  return [words[0] ?? "", ...["", "-", "_", "."].map((joint) => words.join(joint))];
}
