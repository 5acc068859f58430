import { CarrelError } from "../../base/core/errors.ts";
import { clip, code } from "../../base/core/markdown-text.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { DraftTables, type ProposedArtifact } from "./record.ts";
import { isRefused } from "./standing.ts";

/** All that was filed under one name, the newest first. */
export interface Filing {
  /** The last draft that was not refused, or else the last. */
  latest: ProposedArtifact;
  artifacts: ProposedArtifact[];
}

/** The name that was last filed under comes first. */
export function filingsIn(view: LibraryView, only?: string): Filing[] {
  const { proposed } = view.state.of(DraftTables);
  const all = (only === undefined ? proposed.all() : proposed.where("name", only)).reverse();
  const byName = new Map<string, ProposedArtifact[]>();
  for (const one of all) byName.set(one.name, [...(byName.get(one.name) ?? []), one]);
  return [...byName.values()].flatMap((same) => filingOf(view, same) ?? []);
}

/** With no version, the latest draft. */
export function artifactAt(
  view: LibraryView,
  name: string,
  kind: ProposedArtifact["kind"],
  version?: number,
): ProposedArtifact {
  const [filing] = filingsIn(view, name);
  const found =
    version === undefined
      ? filing?.latest
      : filing?.artifacts.find((one) => one.kind === kind && one.version === version);
  if (found) return found;
  const what = filing ? `such version of ${code(name)}` : `draft ${code(clip(name, 80))}`;
  throw new CarrelError("not-found", `There is no ${what}.`, "");
}

function filingOf({ state }: LibraryView, artifacts: ProposedArtifact[]): Filing | null {
  const drafts = artifacts.filter(({ kind }) => kind === "draft");
  const latest = drafts.find((one) => !isRefused(state, one)) ?? drafts[0];
  return latest ? { latest, artifacts } : null;
}
