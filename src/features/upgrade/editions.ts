import { decodeText } from "../../base/core/decode.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { carrelVersion } from "../../base/core/package-files.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { casePath } from "../../kernel/library/case-file.ts";
import { foundingFiles } from "../../kernel/library/found.ts";
import { directionsFor, HOME_PATH, withDirections } from "../../kernel/library/home-page.ts";
import type { Library } from "../../kernel/library/library.ts";
import { normalised } from "./merge-file.ts";
import { keyOf, type Upgrade, UpgradeTables } from "./record.ts";

/** The files that one version of Carrel gives a library, by path. */
export interface Edition {
  version: string;
  files: Map<string, string>;
}

/** Her settings are hers alone, and `carrel github upgrade` renews the workflow. */
function isUpgraded(path: string): boolean {
  return path !== "carrel.yml" && !path.startsWith(".github/");
}

function textsOf(files: { path: string; content: Buffer | null }[]): Map<string, string> {
  return new Map(
    files.flatMap(({ path, content }) => {
      const text = content && isUpgraded(path) ? decodeText(content)?.text : undefined;
      return text === undefined ? [] : [[path, text.replaceAll("\r\n", "\n")]];
    }),
  );
}

export function thisEdition(): Edition {
  return { version: carrelVersion(), files: textsOf(foundingFiles()) };
}

/** With the home that a library on this forge has. */
export function fittedTo(forge: ForgeAddress | null, edition: Edition): Edition {
  const home = edition.files.get(HOME_PATH);
  if (!forge || !home) return edition;
  return {
    ...edition,
    files: new Map(edition.files).set(HOME_PATH, withDirections(home, directionsFor(forge))),
  };
}

/** The Action's copy of Carrel founds no library, and so has no files to give. */
export function thisEditionIfAny(): Edition | null {
  try {
    return thisEdition();
  } catch (error) {
    if (error instanceof CarrelError) return null;
    throw error;
  }
}

export function hashOf({ files }: Edition): string {
  return sha256(
    [...files]
      .map(([path, text]) => `${path} ${sha256(normalised(text))}`)
      .sort()
      .join("\n"),
  );
}

/** The upgrades that she merged and has not reverted, oldest first. The case file on `main` is the proof. */
export async function mergedUpgrades({ state, repository, main }: Library): Promise<Upgrade[]> {
  const merged: Upgrade[] = [];
  for (const upgrade of state.of(UpgradeTables).proposed.all()) {
    const item = state.items.get(keyOf(upgrade));
    const isAccepted = item && (item.status === "accepted" || main.landed.get(item.proposal));
    if (isAccepted && (await repository.has(main.commit, casePath(item.proposal)))) merged.push(upgrade);
  }
  return merged;
}

/** What she was given: the founding commit, and over it each merged upgrade. Without that commit, all she has counts as hers. */
export async function givenEdition(library: Library): Promise<Edition> {
  const { repository, state } = library;
  const founding = state.of(UpgradeTables).founding.get();
  const isHeld = founding.commit !== "" && (await repository.resolve(founding.commit));
  const listed = isHeld ? await repository.list(founding.commit) : [];
  await repository.prefetch(listed.map(({ oid }) => oid));
  const read = listed.map(async ({ path, oid }) => ({ path, content: await repository.readBlob(oid) }));
  const files = textsOf(await Promise.all(read));
  const merged = await mergedUpgrades(library);
  for (const { path, shipped, outcome } of merged.flatMap((upgrade) => upgrade.files)) {
    if (outcome === "held") continue;
    if (shipped === null) files.delete(path);
    else files.set(path, shipped);
  }
  return { version: merged.at(-1)?.version ?? founding.version, files };
}

/** 0.10.0 is later than 0.9.0, and 0.2.0 than 0.2.0-alpha.1. */
export function isLater(version: string, than: string): boolean {
  const ordered = (one: string): string => (one.includes("-") ? one : `${one}-zzz`);
  return ordered(version).localeCompare(ordered(than), "en", { numeric: true }) > 0;
}
