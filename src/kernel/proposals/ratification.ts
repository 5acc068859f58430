import { actorKey } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import type { Forge } from "../../base/forge/forge.ts";
import type { Administrator } from "../library/administrator.ts";
import type { Library } from "../library/library.ts";
import type { Drafting } from "../record/drafting.ts";
import { askForSecond, isSeconded, needsTwo, nobodyToAsk } from "./two-person.ts";

/** The commits of `main` that are not approved, oldest first. */
export async function waitingOnMain(library: Library): Promise<string[]> {
  const { repository, home, state } = library;
  const { approved, foreign } = state.standing.get();
  const tip = home.tip("main") ?? "";
  if (approved === tip) return [];
  // The commit that main was rewound to lies before the approved one, which git may even have pruned.
  const rewound =
    foreign &&
    (await repository.isAncestor(foreign.to, approved ?? "")) &&
    (await repository.isAncestor(foreign.to, tip));
  const line = await firstParents(library, await repository.resolve(approved ?? ""), tip);
  return [...new Set([...(rewound ? [foreign.to] : []), ...line, tip])];
}

/** Finds the commit that `/ratify` names, and returns the step that approves `main` as far as that. */
export async function ratification(
  library: Library,
  forge: Forge | undefined,
  { actor }: Administrator,
  prefix: string,
  reason: string,
): Promise<(draft: Drafting) => string> {
  const { approved, foreign } = library.state.standing.get();
  const waiting = await waitingOnMain(library);
  const [commit, rival] = waiting.filter((candidate) => candidate.startsWith(prefix.toLowerCase()));
  if (!commit || rival) {
    const remedy =
      waiting.length > 0
        ? `The newest that is waiting is ${waiting.at(-1)?.slice(0, 12)}.`
        : "All of main is approved.";
    throw new CarrelError("not-found", `${prefix} does not name one commit that is waiting on main.`, remedy);
  }
  // The administrator who landed it alone is one of the two.
  const landedBy = foreign?.alone && foreign.to === commit ? foreign.by : null;
  const seconded =
    isSeconded(library, commit, actor) || (landedBy !== null && actorKey(landedBy) !== actorKey(actor));
  const before = await library.repository.resolve(approved ?? "");
  if (!seconded && (await needsTwo(library, await library.repository.changes(before, commit))))
    throw new CarrelError(
      "not-allowed",
      "Nothing was ratified.",
      (await nobodyToAsk(library, forge)) ?? askForSecond(commit, actor),
    );
  return (draft) => {
    if (draft.state.standing.get().approved !== approved) {
      const remedy = "Look again, and repeat it if need be.";
      throw new CarrelError("conflict", "Main was approved further while this was being read.", remedy);
    }
    draft.add({ type: "main.ratified", commit, reason, actor });
    return commit;
  };
}

export async function firstParents(library: Library, from: string | null, to: string): Promise<string[]> {
  const line: string[] = [];
  for await (const { commit } of library.repository.history(from, to)) line.push(commit);
  return line;
}
