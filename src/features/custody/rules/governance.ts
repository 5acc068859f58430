import type { Repository } from "../../../base/git/repository.ts";
import type { FeatureList } from "../../../kernel/feature-list.ts";
import {
  describeFault,
  isGovernanceFile,
  REQUIRED_FILES,
  readGovernanceFile,
  refuseNewerFormat,
} from "../../../kernel/library/governance/files.ts";
import { FIRST_FORMATS, FORMATS_PATH, type Formats } from "../../../kernel/library/governance/formats.ts";
import type { Roles } from "../../../kernel/library/governance/roles.ts";
import type { Settings } from "../../../kernel/library/governance/settings.ts";
import type { Template } from "../../../kernel/library/governance/template.ts";
import type { Legend } from "../../../kernel/map/legend.ts";
import type { MapNode } from "../../../kernel/map/node.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";
import { isKnownModel, modelsNamedBy } from "./models.ts";

/** Throws on a newer format. Returns what the check of edges needs. A file that cannot be read gives null. */
export async function checkGovernance(
  features: FeatureList,
  main: Snapshot,
  report: Report,
): Promise<{ legend: Legend | null; formats: Formats | null; nodes: Set<string> }> {
  refuseNewerFormat((await main.read("carrel.yml")) ?? Buffer.alloc(0));
  for (const path of REQUIRED_FILES.filter((required) => !main.has(required))) {
    report("governance-missing", path, "This file is not on main. Restore it from an earlier commit.");
  }
  const values = new Map<string, unknown>();
  const nodes = new Set<string>();
  const paths = main.paths.filter((path) => isGovernanceFile(features, path));
  for await (const { path, bytes } of readEach(main, paths)) {
    const read = readGovernanceFile(features, path, bytes ?? Buffer.alloc(0));
    if (!("value" in read)) report("governance-file", `${path}:${read.line}`, describeFault(read));
    else if (path.startsWith("registry/")) nodes.add((read.value as MapNode).code);
    else values.set(path, read.value);
  }
  checkReferences(features, main, values, report);
  const formats = main.has(FORMATS_PATH)
    ? ((values.get(FORMATS_PATH) as Formats | undefined) ?? null)
    : FIRST_FORMATS;
  return { legend: (values.get("legend.yml") as Legend | undefined) ?? null, formats, nodes };
}

/** The version of a governance file that is in force when the present one cannot be read. */
export async function lastGood<Value>(
  features: FeatureList,
  repository: Repository,
  main: string,
  path: string,
): Promise<Value | null> {
  let value: Value | null = null;
  for await (const { commit } of repository.history(null, main, path)) {
    const bytes = await repository.read(commit, path);
    const read = bytes && readGovernanceFile(features, path, bytes);
    if (read && "value" in read) value = read.value as Value;
  }
  return value;
}

function checkReferences(
  features: FeatureList,
  main: Snapshot,
  values: Map<string, unknown>,
  report: Report,
): void {
  const settings = values.get("carrel.yml") as Settings | undefined;
  const roles = (values.get("roles.yml") as Roles | undefined)?.roles;
  if (settings && !main.has(`templates/${settings.template}.yml`)) {
    report("governance-reference", "carrel.yml", `There is no templates/${settings.template}.yml.`);
  }
  for (const findConflicts of features.all("ruleConflicts"))
    for (const { path, problem } of findConflicts([...values.keys()], roles ?? {}, main.has))
      report("governance-tier", path, problem);
  for (const [path, value] of values)
    for (const model of modelsNamedBy(features, path, value))
      if (settings && !isKnownModel(settings, model))
        report("governance-reference", path, `It names the model ${model}, which carrel.yml does not list.`);
  for (const [path, template] of values) {
    if (!path.startsWith("templates/")) continue;
    const { roles: seats, gallery } = template as Template;
    for (const [role, { model }] of Object.entries({ ...seats, ...gallery })) {
      if (roles && !Object.hasOwn(roles, role)) {
        report("governance-reference", path, `roles.yml has no role named ${role}.`);
      }
      if (settings && !isKnownModel(settings, model)) {
        report("governance-reference", path, `The ${role} is on ${model}, which carrel.yml does not name.`);
      }
    }
  }
}
