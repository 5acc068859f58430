import type { z } from "zod";
import { decodeText } from "../../../base/core/decode.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { Grant } from "../../../features/grants/grant-file.ts";
import { CASTS } from "../../../features/sittings/casts.ts";
import { belowFrontMatter, FRONT_MATTER, LensHeading } from "../../../features/sittings/lenses/lens-file.ts";
import { VoiceFile } from "../../../features/sittings/voices/voice-file.ts";
import { Legend } from "../../map/legend.ts";
import { StoredNode } from "../../map/node.ts";
import { FORMAT, newerFormat } from "../../record/entry.ts";
import { type LineFault, readYaml } from "../yaml-file.ts";
import { Formats } from "./formats.ts";
import { Roles } from "./roles.ts";
import { Settings } from "./settings.ts";
import { Template } from "./template.ts";

export const REQUIRED_FILES = ["carrel.yml", "legend.yml", "roles.yml"];

/** A null schema is for plain text. With `headed`, the schema is that of a Markdown file's front matter. */
const KINDS: { path: RegExp; schema: z.ZodType | null; headed?: true }[] = [
  { path: /^carrel\.yml$/, schema: Settings },
  { path: /^legend\.yml$/, schema: Legend },
  { path: /^formats\.yml$/, schema: Formats },
  { path: /^roles\.yml$/, schema: Roles },
  { path: /^templates\/[^/]+\.yml$/, schema: Template },
  { path: /^grants\/[^/]+\.yml$/, schema: Grant },
  { path: /^prompts\/(sittings\/)?[^/]+\.md$/, schema: null },
  { path: /^lenses\/[a-z0-9-]+\.md$/, schema: LensHeading, headed: true },
  { path: /^voices\/[a-z0-9-]+\/voice\.yml$/, schema: VoiceFile },
  { path: /^voices\/[a-z0-9-]+\/[^/]+\.md$/, schema: null },
  ...Object.entries(CASTS).map(([form, schema]) => ({ path: new RegExp(`^casts/${form}\\.yml$`), schema })),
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
  const { schema, headed } = KINDS.find((kind) => kind.path.test(path)) ?? {};
  const yaml = headed ? FRONT_MATTER.exec(text)?.[1] : text;
  if (yaml === undefined)
    return { path, line: 1, problem: "the file must begin with its settings, between two lines of ---" };
  if (headed && !belowFrontMatter(text)) return { path, line: 1, problem: "nothing follows its settings" };
  const read = schema ? readYaml(yaml, schema) : { value: text };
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
