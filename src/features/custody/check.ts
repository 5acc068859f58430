import { existsSync } from "node:fs";
import { join } from "node:path";
import { CarrelError } from "../../base/core/errors.ts";
import { parsePointer } from "../../base/core/pointer.ts";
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
import { checkFiles } from "./rules/files.ts";
import { checkGovernance, lastGood } from "./rules/governance.ts";
import { checkAnchors, checkHistory } from "./rules/history.ts";
import { checkHoldings } from "./rules/holdings.ts";
import { checkSeals } from "./rules/seals.ts";
import { checkWorkTrees } from "./rules/work-trees.ts";
import { snapshotOfCommit, snapshotOfFolder } from "./snapshot.ts";

/** What the record says should be on `main`. */
interface Recorded {
  resolver: Resolver;
  proposed: Map<string, FiledEdge>;
  /** Each number that was given out, with its edge's hash. */
  numbers: Set<string>;
  artifacts: ProposedArtifact[];
  /** The last commit of `main` that was approved. */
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
  const examine = async (tip: string, to: Report): Promise<Recorded> => {
    const resolver = new Resolver(await snapshotOfCommit(repository, tip), repository);
    const recorded = await checkRecord(features, resolver, held, to);
    await checkHistory(repository, tip, to);
    return recorded;
  };

  const atHome = record.home ? await examine(record.home, report) : null;
  if (main.home) {
    await checkApproved(repository, atHome?.approved ?? null, main.home, report);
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
): Promise<Recorded> {
  const { record } = resolver;
  const resolves = async (pointer: string): Promise<boolean> => {
    const { kind, id } = parsePointer(pointer);
    return (kind === "doc" && !held) || (await resolver.bytes(pointer, held?.get(id) ?? null)) !== null;
  };
  const recorded: Recorded = {
    resolver,
    proposed: new Map(),
    numbers: new Set(),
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
      collect(event, recorded);
      await losses.read(event);
    }
  }
  losses.reportTheRest();
  recorded.approved = losses.approved;
  for (const path of unlisted)
    report("file-unlisted", path, "No entry lists this file, so it is no part of the record.");
  return recorded;
}

function collect(event: KnownEvent, recorded: Recorded): void {
  if (event.type === "edge.proposed") {
    const { tuple, seq, filed, pointers, pins } = event;
    recorded.proposed.set(event.edge, { tuple, seq, filed, pointers, pins });
  }
  if (event.type === "edge.proposed" || event.type === "edge.renumbered")
    recorded.numbers.add(`${event.seq} ${event.edge}`);
  if (event.type === "artifact.proposed") recorded.artifacts.push(event);
}

async function checkMain(
  features: FeatureList,
  repository: Repository,
  commit: string,
  recorded: Recorded | null,
  report: Report,
): Promise<void> {
  const main = await snapshotOfCommit(repository, commit);
  const governance = await checkGovernance(features, main, report);
  await checkHoldings(repository, main, report);
  const formats =
    governance.formats ??
    (await lastGood<Formats>(features, repository, commit, FORMATS_PATH)) ??
    FIRST_FORMATS;
  await checkSeals(main, formats, report);
  if (!recorded) return;
  const { resolver, proposed, artifacts } = recorded;
  await checkAnchors(main, resolver.record, report);
  const resolves = async (pointer: string): Promise<boolean> =>
    (await resolver.bytes(pointer, commit)) !== null;
  await checkArtifacts(main, artifacts, resolves, report);
  const legend = governance.legend ?? (await lastGood<Legend>(features, repository, commit, "legend.yml"));
  if (!legend) return;
  const witness: MapWitness = {
    legend,
    proposed: (hash) => proposed.get(hash) ?? null,
    resolves,
    numbered: (hash, seq) => recorded.numbers.has(`${seq} ${hash}`),
    hasNode: (code) => governance.nodes.has(code),
  };
  await checkEdges(main, witness, formats, report);
}
