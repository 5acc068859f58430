import type { z } from "zod";
import { decodeText } from "../../core/decode.ts";
import { inMib, LIMITS } from "../../core/limits.ts";
import { Legend } from "../../map/legend.ts";
import { StoredNode } from "../../map/node.ts";
import { FORMAT, newerFormat } from "../../record/entry.ts";
import { type LineFault, readYaml } from "../yaml-file.ts";
import { Formats } from "./formats.ts";
import { Grant } from "./grant.ts";
import { Roles } from "./roles.ts";
import { Settings } from "./settings.ts";
import { Template } from "./template.ts";

export const REQUIRED_FILES = ["carrel.yml", "legend.yml", "roles.yml"];

/** A null schema is for plain text. */
const KINDS: { path: RegExp; schema: z.ZodType | null }[] = [
  { path: /^carrel\.yml$/, schema: Settings },
  { path: /^legend\.yml$/, schema: Legend },
  { path: /^formats\.yml$/, schema: Formats },
  { path: /^roles\.yml$/, schema: Roles },
  { path: /^templates\/[^/]+\.yml$/, schema: Template },
  { path: /^grants\/[^/]+\.yml$/, schema: Grant },
  { path: /^prompts\/[^/]+\.md$/, schema: null },
  { path: /^registry\/.+\.yml$/, schema: StoredNode },
];

export interface FileFault extends LineFault {
  path: string;
}

/** Whether this is one of the files on `main` that people edit, and that Carrel reads as its rules. */
export function isGovernanceFile(path: string): boolean {
  return KINDS.some((kind) => kind.path.test(path));
}

export function readGovernanceFile(
  path: string,
  bytes: Buffer,
): { value: unknown; text: string } | FileFault {
  if (bytes.length > LIMITS.governanceBytes) {
    return { path, line: 1, problem: `the file is over the limit of ${inMib(LIMITS.governanceBytes)}` };
  }
  const text = decodeText(bytes)?.text.replace(/\r\n?/g, "\n");
  if (!text?.trim()) return { path, line: 1, problem: "the file is empty, or is not text" };
  const schema = KINDS.find((kind) => kind.path.test(path))?.schema;
  const read = schema ? readYaml(text, schema) : { value: text };
  return "value" in read ? { ...read, text } : { path, ...read };
}

/** A newer format may have settings that this version does not know, so the number is read before the rest. */
export function refuseNewerFormat(settings: Buffer): void {
  const format = Number(/^["']?format["']?\s*:\s*["']?(\d+)/m.exec(decodeText(settings)?.text ?? "")?.[1]);
  if (format > FORMAT) throw newerFormat(format);
}

export function describeFault({ path, line, problem }: FileFault): string {
  return `${path}, line ${line}: ${problem}.`;
}
