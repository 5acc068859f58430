import { readJson, sha256 } from "../../base/core/hash.ts";
import type { Picture } from "../../base/core/picture.ts";
import type { Repository } from "../../base/git/repository.ts";
import type { FeatureList, Runtime } from "../../kernel/feature-list.ts";
import { refuseNewerFormat } from "../../kernel/library/governance/files.ts";
import { locateLibrary } from "../../kernel/library/locate.ts";
import { CallManifest, type RequestSection, requestHash } from "../../kernel/record/call-manifest.ts";
import { manifestPath, picturePath } from "../../kernel/record/paths.ts";
import { AcceptedLosses } from "./accepted-losses.ts";
import { type Fault, Faults, type Report } from "./faults.ts";
import { Resolver } from "./resolver.ts";
import { findBranches, reportingGitDamage } from "./rules/branches.ts";
import { checkedEntries } from "./rules/entries.ts";
import { snapshotOfCommit } from "./snapshot.ts";

export interface RebuiltRequest {
  manifest: CallManifest;
  /** All that the model was shown, its parents' sections first. */
  sections: RequestSection[];
}

interface Tally {
  calls: number;
  matched: number;
  /** The calls that held a source which a ratified rewrite of `main` gave up. Absent when there are none. */
  givenUp?: number;
}

/** Rebuilds the request of every recorded call, and compares hashes. It needs no model and no index. */
export async function replayLibrary(folder: string, machine: Runtime): Promise<Tally & { faults: Fault[] }> {
  const { features } = machine;
  await features.load();
  const repository = await locateLibrary(folder, machine);
  const found = new Faults();
  let tally: Tally = { calls: 0, matched: 0 };
  try {
    await reportingGitDamage(found.report, async () => {
      const { record, main } = await findBranches(repository, found.report);
      if (main.home) {
        const texts = await snapshotOfCommit(repository, main.home, "carrel.yml", "manifest", "store/access");
        refuseNewerFormat((await texts.read("carrel.yml")) ?? Buffer.alloc(0));
      }
      if (record.home) tally = await replayRecord(features, repository, record.home, found.report);
      if (record.local) tally = await replayRecord(features, repository, record.local, found.reportLocal);
    });
  } finally {
    await repository.close();
  }
  return { ...tally, faults: found.all() };
}

/** The request of the call whose manifest has this hash, or the reason why it cannot be had exactly. */
export async function rebuildRequest(resolver: Resolver, hash: string): Promise<RebuiltRequest | Fault> {
  const where = manifestPath(hash);
  const bytes = await resolver.record.read(where);
  // A manifest is named by its hash, so one that is true to its name cannot be its own ancestor.
  const manifest = bytes && sha256(bytes) === hash ? readJson(bytes, CallManifest) : null;
  if (!manifest) {
    const message = `This manifest ${bytes ? "has been changed, or is malformed" : "is missing"}.`;
    return { rule: "call-manifest", where, message };
  }
  const parent = manifest.parent ? await rebuildRequest(resolver, manifest.parent) : null;
  if (parent && "rule" in parent) return parent;

  const call = `The ${manifest.role}'s request of ${manifest.time}`;
  const sections = parent?.sections ?? [];
  for (const { kind, id, parts, pictures: hashes } of manifest.sections) {
    let text = "";
    for (const part of parts) {
      const piece = await resolver.bytes(part, manifest.main);
      if (!piece)
        return { rule: "call-part", where, message: `${call} held ${part}, which is gone or changed.` };
      text += piece.toString();
    }
    const pictures: Picture[] = [];
    for (const hash of hashes ?? []) {
      const png = await resolver.record.read(picturePath(hash));
      if (!png || sha256(png) !== hash)
        return {
          rule: "call-part",
          where,
          message: `${call} held the picture ${picturePath(hash)}, which is gone or changed.`,
        };
      pictures.push({ id: hash, png });
    }
    sections.push({ kind, id, text, ...(hashes && { pictures }) });
  }
  if (requestHash(sections) === manifest.request) return { manifest, sections };
  const message = `${call} comes out differently now. \`carrel check\` names any text that was changed.`;
  return { rule: "call-hash", where, message };
}

async function replayRecord(
  features: FeatureList,
  repository: Repository,
  tip: string,
  report: Report,
): Promise<Tally> {
  const resolver = new Resolver(await snapshotOfCommit(repository, tip), repository);
  const tally = { calls: 0, matched: 0 };
  const losses = new AcceptedLosses(repository, report);
  for await (const { events } of checkedEntries(features, resolver.record, report)) {
    for (const event of events) {
      await losses.read(event);
      if (event.type !== "call.made") continue;
      tally.calls++;
      const rebuilt = await rebuildRequest(resolver, event.manifest);
      if ("rule" in rebuilt) losses.report(rebuilt.rule, rebuilt.where, rebuilt.message);
      else tally.matched++;
    }
  }
  losses.reportTheRest();
  return losses.excused > 0 ? { ...tally, givenUp: losses.excused } : tally;
}
