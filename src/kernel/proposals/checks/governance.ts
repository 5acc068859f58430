import { readJson, sha256 } from "../../../base/core/hash.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { count } from "../../../base/core/words.ts";
import { CaseFile, casePath, isCasePath } from "../../library/case-file.ts";
import { isEdgePath } from "../../library/edge-file.ts";
import {
  describeFault,
  isGovernanceFile,
  REQUIRED_FILES,
  readGovernanceFile,
} from "../../library/governance/files.ts";
import { placingOf } from "../../library/governance/formats.ts";
import { Settings } from "../../library/governance/settings.ts";
import { manifestEntryAt, readManifestEntry } from "../../library/manifest.ts";
import { MOVES, readMove } from "../../library/moves.ts";
import { Legend, operatorNamed } from "../../map/legend.ts";
import { MapNode, nodePath, pathOfNode } from "../../map/node.ts";
import { edgeHash } from "../../map/tuple.ts";
import { FORMAT } from "../../record/entry.ts";
import { approversOf, askForSecond, needsTwo, nobodyToAsk } from "../two-person.ts";
import { contentsOf, eachContent, type GovernanceRule, type Submission, type Verdict } from "./submission.ts";

const INBOX = "store/inbox/";
const ADD_ONLY = ["map/", "manifest/", "store/", "proposals/", "grants/", "artifacts/"];

/** Schemas hold, a reason is given, and what may only grow only grows. */
export async function governanceCheck(submission: Submission, objections: string[]): Promise<Verdict> {
  const rules: GovernanceRule["check"][] = [
    schemasHold,
    manifestHolds,
    casesAreRecorded,
    ...submission.library.state.features.all("checks").map(({ check }) => check),
    nothingIsRewritten,
    reasonIsGiven,
    secondHasApproved,
  ];
  const remarks = [...objections];
  for (const rule of rules) remarks.push(...(await rule(submission)));
  if (remarks.length === 0) return { passed: true, summary: "The library's rules are kept", remarks };
  return { passed: false, summary: `${count(remarks.length, "thing")} to mend`, remarks };
}

async function schemasHold(submission: Submission): Promise<string[]> {
  const { features } = submission.library.state;
  const files = await contentsOf(submission, (path) => isGovernanceFile(features, path));
  return files.flatMap(({ path, bytes }) => {
    const read = readGovernanceFile(features, path, bytes);
    return "value" in read ? fixedPartsKept(submission, path, read.value) : plain(describeFault(read));
  });
}

/** Every edge's hash depends on node codes, and on its operator's name and symmetry; its file, on the symbol. */
function fixedPartsKept({ library }: Submission, path: string, value: unknown): string[] {
  if (path === "carrel.yml" && Settings.parse(value).format !== FORMAT) {
    return [`carrel.yml: format must stay ${FORMAT}. MIGRATION.md says how a format is changed.`];
  }
  if (path.startsWith("registry/")) {
    const expected = pathOfNode(MapNode.parse(value));
    return expected === path
      ? []
      : [`${code(path)}: a node's code never changes, and this one belongs in ${code(expected)}.`];
  }
  if (path !== "legend.yml") return [];
  const proposed = Legend.parse(value);
  return library.main.rules.legend().operators.flatMap(({ name, symbol, symmetric }) => {
    const now = operatorNamed(proposed, name);
    const kept = now?.symbol === symbol && now.symmetric === symmetric;
    return kept
      ? []
      : `legend.yml: the name, symbol and symmetry of ${code(name)} never change. Add a new operator instead.`;
  });
}

async function manifestHolds(submission: Submission): Promise<string[]> {
  const hashes = new Map<string, string>();
  for await (const { path, bytes } of eachContent(submission, (path) => path.startsWith("store/access/")))
    hashes.set(path, sha256(bytes));
  const remarks: string[] = [];
  for await (const { path, bytes } of eachContent(submission, (path) => manifestEntryAt(path) !== null)) {
    const entry = manifestEntryAt(path);
    const row = entry && readManifestEntry(entry, bytes);
    if (!row) remarks.push(`${code(path)} is not a well-formed manifest entry. Let \`carrel add\` make it.`);
    else if ("extractor" in row && hashes.get(row.path) !== row.id)
      remarks.push(`${code(row.path)} is missing, or is not the text that its manifest entry names.`);
  }
  for await (const { path, bytes } of eachContent(submission, (path) => path.startsWith(MOVES))) {
    if (!readMove(path, bytes))
      remarks.push(`${code(path)} is not a well-formed move. Let \`carrel crawl\` make it.`);
  }
  return remarks;
}

async function casesAreRecorded(submission: Submission): Promise<string[]> {
  return (await contentsOf(submission, isCasePath)).flatMap(({ path, bytes }) => {
    const made = readJson(bytes, CaseFile);
    const { proposals, items } = submission.library.state;
    const known = made && casePath(made.proposal) === path && proposals.get(made.proposal);
    const recorded = known && items.among(made.items).length === made.items.length;
    return recorded ? [] : `${code(path)} does not describe a proposal on the record. Take it out.`;
  });
}

/** The present paths of the edges and nodes that are only renumbered or veiled. The scribe check holds the new files to the record. */
async function refiled(submission: Submission, exempt: (path: string) => boolean): Promise<Set<string>> {
  const { changes } = submission;
  const { main } = submission.library;
  const legend = main.rules.legend();
  const formats = main.rules.formats();
  const files = changes.every(({ status }) => status === "added")
    ? []
    : await contentsOf(submission, (path) => isEdgePath(path) && !exempt(path));
  const edges = files.flatMap(({ path, bytes }): { path: string }[] => {
    const { part, renderer } = placingOf(formats, path);
    const edge = renderer.parse({ path, body: bytes.toString() }, legend);
    if ("problem" in edge) return [];
    const hash = edgeHash(edge.tuple, legend);
    if (part === "current") return [...main.map.among([hash]), ...main.setAside.among([hash])];
    return main.sideFiles.where("edge", hash).filter((file) => file.renderer === renderer.id);
  });
  const added = new Set(changes.flatMap(({ path, status }) => (status === "added" ? path : [])));
  const nodes = changes
    .flatMap(({ path, status }) => (status === "deleted" ? main.registry.where("path", path) : []))
    .filter(({ code, veiled }) => added.has(nodePath(code, !veiled)));
  return new Set([...edges, ...nodes].map(({ path }) => path));
}

async function nothingIsRewritten(submission: Submission): Promise<string[]> {
  const answered = await Promise.all(
    submission.library.state.features.all("checks").map((rule) => rule.answersFor?.(submission)),
  );
  const exempt = (path: string): boolean => answered.some((answersFor) => answersFor?.(path));
  const moved = await refiled(submission, exempt);
  return submission.changes.flatMap(({ path, status }) => {
    if (moved.has(path) || exempt(path)) return [];
    const addOnly = ADD_ONLY.some((folder) => path.startsWith(folder)) && !path.startsWith(INBOX);
    const kept = REQUIRED_FILES.includes(path) || path.startsWith("registry/");
    if (addOnly && status !== "added")
      return `${code(path)} is ${status}, but that folder only grows. Leave the file as it was.`;
    return kept && status === "deleted"
      ? `${code(path)} is deleted, but the library depends on it. Put it back.`
      : [];
  });
}

async function reasonIsGiven({ library, head, changes, explained }: Submission): Promise<string[]> {
  if (explained || changes.every(({ path }) => path.startsWith(INBOX))) return [];
  for await (const { message } of library.repository.history(library.main.commit, head)) {
    if (/^Reason: *\S/m.test(message)) return [];
  }
  return ["No reason is given. Say why in the pull request's description, or comment `/reason <why>`."];
}

async function secondHasApproved({ library, forge, head, changes }: Submission): Promise<string[]> {
  if (!(await needsTwo(library, changes))) return [];
  const refusal = await nobodyToAsk(library, forge);
  if (refusal) return [refusal];
  return approversOf(library, head).length === 0 ? [askForSecond(head)] : [];
}
