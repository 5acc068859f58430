import type { z } from "zod";
import { decodeText } from "../../../base/core/decode.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import type { FeatureList } from "../../feature-list.ts";
import { Legend } from "../../map/legend.ts";
import { StoredNode } from "../../map/node.ts";
import { FORMAT, newerFormat } from "../../record/entry.ts";
import { type LineFault, readYaml } from "../yaml-file.ts";
import { Formats } from "./formats.ts";
import { type Role, Roles } from "./roles.ts";
import { Settings } from "./settings.ts";
import { Template } from "./template.ts";

export const REQUIRED_FILES = ["carrel.yml", "legend.yml", "roles.yml"];

/** One kind of file on `main` that people edit. */
export interface RuleFileKind {
  path: RegExp;
  /** Null for plain text. */
  schema: z.ZodType | null;
  /** The schema is that of a Markdown file's front matter. */
  headed?: true;
}

const KERNEL_KINDS: RuleFileKind[] = [
  { path: /^carrel\.yml$/, schema: Settings },
  { path: /^legend\.yml$/, schema: Legend },
  { path: /^formats\.yml$/, schema: Formats },
  { path: /^roles\.yml$/, schema: Roles },
  { path: /^templates\/[^/]+\.yml$/, schema: Template },
  { path: /^prompts\/[^/]+\.md$/, schema: null },
  { path: /^registry\/.+\.yml$/, schema: StoredNode },
];

function ruleFileKinds(features: FeatureList): RuleFileKind[] {
  return [...KERNEL_KINDS, ...features.all("ruleFiles")];
}

/** Files or roles that are each sound, and cannot stand together. `has` says which files there are. */
export type RuleConflicts = (
  paths: string[],
  roles: Record<string, Role>,
  has: (path: string) => boolean,
) => { path: string; problem: string }[];

export interface FileFault extends LineFault {
  path: string;
}

/** Whether this is one of the files on `main` that people edit, and that Carrel reads as its rules. */
export function isGovernanceFile(features: FeatureList, path: string): boolean {
  return features.derive(ruleFileKinds).some((kind) => kind.path.test(path));
}

export function readGovernanceFile(
  features: FeatureList,
  path: string,
  bytes: Buffer,
): { value: unknown; text: string } | FileFault {
  if (bytes.length > LIMITS.governanceBytes) {
    return { path, line: 1, problem: `the file is over the limit of ${inMib(LIMITS.governanceBytes)}` };
  }
  const text = decodeText(bytes)?.text.replace(/\r\n?/g, "\n");
  if (!text?.trim()) return { path, line: 1, problem: "the file is empty, or is not text" };
  const { schema, headed } = features.derive(ruleFileKinds).find((kind) => kind.path.test(path)) ?? {};
  const yaml = headed ? FRONT_MATTER.exec(text)?.[1] : text;
  if (yaml === undefined)
    return { path, line: 1, problem: "the file must begin with its settings, between two lines of ---" };
  if (headed && !belowFrontMatter(text)) return { path, line: 1, problem: "nothing follows its settings" };
  const read = schema ? readYaml(yaml, schema) : { value: text };
  return "value" in read ? { ...read, text } : { path, ...read };
}

/** The settings in a version of carrel.yml that is not in force yet. Null when there is none, or it is faulty. */
export function readSettings(features: FeatureList, bytes: Buffer | null): Settings | null {
  const read = bytes && readGovernanceFile(features, "carrel.yml", bytes);
  return read && "value" in read ? Settings.parse(read.value) : null;
}

/** A newer format may have settings that this version does not know, so the number is read before the rest. */
export function refuseNewerFormat(settings: Buffer): void {
  const format = Number(/^["']?format["']?\s*:\s*["']?(\d+)/m.exec(decodeText(settings)?.text ?? "")?.[1]);
  if (format > FORMAT) throw newerFormat(format);
}

export function describeFault({ path, line, problem }: FileFault): string {
  return `${path}, line ${line}: ${problem}.`;
}

export const FRONT_MATTER = /^---[ \t]*(\n[\s\S]*?)\n---[ \t]*(?:\n|$)/;

export function belowFrontMatter(text: string): string {
  return text.replace(FRONT_MATTER, "").trim();
}
