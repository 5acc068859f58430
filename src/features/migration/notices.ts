import { CARREL } from "../../base/core/actor.ts";
import { carrelVersion } from "../../base/core/package-files.ts";
import { count } from "../../base/core/words.ts";
import { installed } from "../../kernel/library/governance/formats.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import type { Renderer } from "../../kernel/map/renderers/renderer.ts";
import { RENDERERS } from "../../kernel/map/renderers/renderers.ts";
import type { Finding } from "../../kernel/record/rows.ts";
import { findingKey, isNews } from "../../kernel/record/state.ts";
import { UpgradeTables } from "../upgrade/record.ts";
import { conform } from "./conformance/conform.ts";
import { readGolden } from "./conformance/golden.ts";
import { NEWER_RENDERER, SEALED_IN_PLAIN } from "./findings.ts";
import { MigrationTables } from "./record.ts";

/** Those of a higher rank than the current one, which the library has neither used nor been told of. */
export function unannounced({ main, state }: LibraryView, renderers: readonly Renderer[]): Renderer[] {
  const { current, beside, sealed } = main.rules.formats();
  return renderers.filter(
    ({ id, rank }) =>
      rank > installed(current).rank &&
      ![beside?.renderer, ...sealed].includes(id) &&
      !state.of(MigrationTables).trials.get(id)?.passed,
  );
}

/** Runs the golden pairs on each newer renderer, and returns the ids of those that passed. */
export async function announceNewer(library: Library, renderers: readonly Renderer[]): Promise<string[]> {
  const golden = await readGolden(library);
  const { current } = library.main.rules.formats();
  const trials: { renderer: string; passed: boolean }[] = [];
  for (const renderer of unannounced(library, renderers))
    trials.push({ renderer: renderer.id, passed: (await conform(renderer, golden)).ok });
  // What came with the Carrel that founded the library is no news to it.
  const isFounder = library.state.of(UpgradeTables).founding.get().version === carrelVersion();
  const known = isFounder ? RENDERERS.map(({ id }) => id) : [];
  const heading = {
    subject: "Try the newer renderers",
    actor: CARREL,
    reason: "A library should hear of a later format",
  };
  await library.append(heading, (draft) => {
    for (const { renderer, passed } of trials) {
      if (draft.state.of(MigrationTables).trials.get(renderer)?.passed) continue;
      draft.add({ type: "renderer.tried", renderer, passed });
      const message = `Nothing is wrong. A newer format for the map's files, ${renderer}, is installed and passes the golden pairs, so it should be evaluated when you have time. The map stays in ${current} unless you move it; MIGRATION.md says how.`;
      if (passed && !known.includes(renderer))
        draft.finding({ kind: NEWER_RENDERER, about: renderer, message }, CARREL);
    }
  });
  return trials.flatMap(({ renderer, passed }) => (passed ? renderer : []));
}

/** For each sealed format that holds in plain text what is veiled on the map, a finding, unless it has been raised. */
export function plainUnderSeal({ main, state }: LibraryView): Pick<Finding, "kind" | "about" | "message">[] {
  return main.rules.formats().sealed.flatMap((renderer) => {
    const plain = main.sideFiles
      .where("renderer", renderer)
      .flatMap(({ edge, veiled }) => (edge && !veiled ? edge : []));
    const exposed = main.map.among(plain).filter(({ veiled }) => veiled);
    const [first] = exposed;
    if (!first) return [];
    const finding = {
      kind: SEALED_IN_PLAIN,
      about: `${renderer}, edge ${shortSeq(first.seq)}`,
      message: `The sealed files in ${renderer} hold ${count(exposed.length, "personal edge")} in plain text, starting with edge ${shortSeq(first.seq)}. Mark the node with /personal again, and merge what that proposes.`,
    };
    return isNews(state.findings.get(findingKey(finding))) ? [finding] : [];
  });
}
