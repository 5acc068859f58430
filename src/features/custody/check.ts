import { existsSync } from "node:fs";
import { join } from "node:path";
import { CarrelError } from "../../base/core/errors.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { localLfsObject } from "../../base/git/lfs.ts";
import type { Repository } from "../../base/git/repository.ts";
import type { FeatureList, Runtime } from "../../kernel/feature-list.ts";
import { FIRST_FORMATS, FORMATS_PATH, type Formats } from "../../kernel/library/governance/formats.ts";
import { locateLibrary } from "../../kernel/library/locate.ts";
import type { FiledEdge } from "../../kernel/map/filing.ts";
import type { Legend } from "../../kernel/map/legend.ts";
import type { KnownEvent } from "../../kernel/record/entry.ts";
import type { ProposedArtifact } from "../drafts/record.ts";
import { AcceptedLosses } from "./accepted-losses.ts";
import { type Fault, Faults, type Report } from "./faults.ts";
import { firstHeld, Resolver } from "./resolver.ts";
import { checkArtifacts } from "./rules/artifacts.ts";
import { checkApproved, findBranches, reportingGitDamage } from "./rules/branches.ts";
import { checkEdges, type MapWitness } from "./rules/edges.ts";
import { checkedEntries, isEntryPath } from "./rules/entries.ts";
import { checkEvents } from "./rules/events.ts";
import { checkFiles, reportUnlisted } from "./rules/files.ts";
import { checkGovernance, lastGood } from "./rules/governance.ts";
import { checkAnchors, checkHistory } from "./rules/history.ts";
import { checkHoldings } from "./rules/holdings.ts";
import { checkSeals } from "./rules/seals.ts";
import { checkWorkTrees } from "./rules/work-trees.ts";
import { snapshotOfCommit, snapshotOfFolder } from "./snapshot.ts";

export type { Fault } from "./faults.ts";

/** What `main` is held against. */
interface Testimony {
  resolver: Resolver;
  proposed: Map<string, FiledEdge>;
  /** Each number that was given out, with its edge's hash. */
  shelf: Set<string>;
  artifacts: ProposedArtifact[];
  approved: string | null;
}

/**
 * Verifies a library from git alone, or a plain copy of its record. Damage is reported as faults. It throws only for a
 * newer format, and for a folder that is neither.
 */
export async function checkLibrary(
  folder: string,
  machine: Runtime,
): Promise<{ ok: boolean; faults: Fault[] }> {
  const { features } = machine;
  await features.load();
  const found = new Faults();
  const repository = await locateUnlessPlain(folder, machine);
  try {
    if (repository)
      await reportingGitDamage(found.report, () => checkRepository(features, repository, found));
    else await checkRecord(features, new Resolver(snapshotOfFolder(folder), null), null, found.report);
  } finally {
    await repository?.close();
  }
  const faults = found.all();
  return { ok: faults.length === 0, faults };
}

/** Null for a copy of the record alone, even one that lies inside some repository. */
async function locateUnlessPlain(folder: string, machine: Runtime): Promise<Repository | null> {
  const holdsRecord = existsSync(join(folder, "log", "00"));
  if (holdsRecord && !existsSync(join(folder, ".git"))) return null;
  try {
    return await locateLibrary(folder, machine);
  } catch (error) {
    if (holdsRecord && error instanceof CarrelError && error.code === "not-a-library") return null;
    throw error;
  }
}

async function checkRepository(
  features: FeatureList,
  repository: Repository,
  { report, reportLocal }: Faults,
): Promise<void> {
  const { record, main } = await findBranches(repository, report);
  const mains = [main.home, main.local].filter((tip) => tip !== null);
  const held = mains.length > 0 ? await firstHeld(repository, mains) : null;
  // Fetched first, so that a partial clone does not ask for each cited copy by itself.
  for (const tip of repository.partial ? mains : []) await snapshotOfCommit(repository, tip);
  const examine = async (tip: string, to: Report): Promise<Testimony> => {
    const resolver = new Resolver(await snapshotOfCommit(repository, tip), repository);
    const testimony = await checkRecord(features, resolver, held, to);
    await checkHistory(repository, tip, to);
    return testimony;
  };

  const atHome = record.home ? await examine(record.home, report) : null;
  if (main.home) {
    await checkApproved(repository, { approved: atHome?.approved ?? null, main: main.home }, report);
    await checkMain(features, repository, main.home, atHome, report);
  }
  const here = record.local ? await examine(record.local, reportLocal) : null;
  if (main.local) await checkMain(features, repository, main.local, here ?? atHome, reportLocal);
  await checkWorkTrees(repository, report);
}

/** `held` gives a commit of `main` for each access copy. Without it, pointers into the holdings are not checked. */
async function checkRecord(
  features: FeatureList,
  resolver: Resolver,
  held: Map<string, string> | null,
  report: Report,
): Promise<Testimony> {
  const { record } = resolver;
  const resolves = async (pointer: string): Promise<boolean> => {
    const { kind, id } = parsePointer(pointer);
    return (kind === "doc" && !held) || (await resolver.bytes(pointer, held?.get(id) ?? null)) !== null;
  };
  const testimony: Testimony = {
    resolver,
    proposed: new Map(),
    shelf: new Set(),
    artifacts: [],
    approved: null,
  };
  const losses = new AcceptedLosses(resolver.repository, report);
  const unlisted = new Set(record.paths.filter((path) => !isEntryPath(path)));
  for await (const logged of checkedEntries(features, record, report)) {
    const lengths = await checkFiles(record, logged.entry, report);
    await checkEvents(logged, { parts: features.all("record"), record, lengths, resolves }, losses.report);
    for (const path of Object.keys(logged.entry.files)) unlisted.delete(path);
    for (const event of logged.events) {
      note(event, testimony);
      await losses.read(event);
    }
  }
  losses.reportTheRest();
  testimony.approved = losses.approved;
  reportUnlisted(unlisted, report);
  return testimony;
}

function note(event: KnownEvent, testimony: Testimony): void {
  switch (event.type) {
    case "edge.proposed": {
      const { tuple, seq, filed, pointers, pins } = event;
      testimony.proposed.set(event.edge, { tuple, seq, filed, pointers, pins });
      testimony.shelf.add(`${seq} ${event.edge}`);
      break;
    }
    case "edge.renumbered":
      testimony.shelf.add(`${event.seq} ${event.edge}`);
      break;
    case "artifact.proposed":
      testimony.artifacts.push(event);
  }
}

async function checkMain(
  features: FeatureList,
  repository: Repository,
  commit: string,
  testimony: Testimony | null,
  report: Report,
): Promise<void> {
  const main = await snapshotOfCommit(repository, commit);
  const governance = await checkGovernance(features, main, report);
  const keptElsewhere = (await repository.origin()) !== null;
  await checkHoldings(
    main,
    { read: (pointer) => localLfsObject(repository, pointer), keptElsewhere },
    report,
  );
  const formats =
    governance.formats ??
    (await lastGood<Formats>(features, repository, commit, FORMATS_PATH)) ??
    FIRST_FORMATS;
  await checkSeals(main, formats, report);
  if (!testimony) return;
  const { resolver, proposed, artifacts } = testimony;
  await checkAnchors(main, resolver.record, report);
  const resolves = async (pointer: string): Promise<boolean> =>
    (await resolver.bytes(pointer, commit)) !== null;
  await checkArtifacts(main, { proposed: artifacts, resolves }, report);
  const legend = governance.legend ?? (await lastGood<Legend>(features, repository, commit, "legend.yml"));
  if (!legend) return;
  const witness: MapWitness = {
    legend,
    proposed: (hash) => proposed.get(hash) ?? null,
    resolves,
    numbered: (hash, seq) => testimony.shelf.has(`${seq} ${hash}`),
    hasNode: (code) => governance.nodes.has(code),
  };
  await checkEdges(main, witness, formats, report);
}
