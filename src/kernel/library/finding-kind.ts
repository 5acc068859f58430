import { plain } from "../../base/core/markdown-text.ts";
import type { Finding } from "../record/rows.ts";
import type { LibraryView } from "./view.ts";

/** `waiting` is not recorded: the evidence is still to come, and the check is made again on each run. */
export interface FixCheck {
  outcome: "confirmed" | "reopened" | "unverifiable" | "waiting";
  grounds: string;
}

export interface FindingKind {
  kind: string;
  /** Markdown in code's own words. It goes where `/withhold` cannot reach, so it holds nothing that anyone said. */
  summary(view: LibraryView, finding: Finding): string;
  /** Absent when code cannot tell whether it was fixed. */
  check?(view: LibraryView, finding: Finding): FixCheck;
  /** The reply or the pull request already tells of it, so it needs no line of its own there. */
  evident?: true;
}

export const confirmed = (grounds: string): FixCheck => ({ outcome: "confirmed", grounds });

export const reopened = (grounds: string): FixCheck => ({ outcome: "reopened", grounds });

export const waiting = (grounds: string): FixCheck => ({ outcome: "waiting", grounds });

export const ownMessage: FindingKind["summary"] = (_, { message }) => plain(message);

/** A later version of Carrel may have raised a kind that this one does not know. */
export function kindOf({ state }: LibraryView, { kind }: Finding): FindingKind {
  const known = state.features.all("findingKinds").find((one) => one.kind === kind);
  return known ?? { kind, summary: (_, { about }) => plain(`${kind}: ${about}`) };
}

export function idIn(about: string): string {
  return about.slice(about.indexOf(":") + 1);
}
