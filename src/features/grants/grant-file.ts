import { z } from "zod";
import { readEnd } from "../../base/core/dates.ts";
import { Name } from "../../kernel/library/governance/settings.ts";

const SHELLS = /(^|[/\\])((ba|da|z|k|c|tc|fi|a)?sh|cmd|powershell|pwsh|env|xargs|busybox|sudo|su)(\.exe)?$/i;

const MOST_SECONDS = 300;
const GRANT_PATH = /^grants\/([a-z0-9][a-z0-9-]*)\.yml$/;

/** The only powers that can be granted. Neither reaches `main`, and neither can make another grant. */
export type Power = "write" | "execute";

export const DraftFolder = z
  .string()
  .max(100)
  .regex(/^[a-z0-9][a-z0-9-]*(\/[a-z0-9][a-z0-9-]*)*$/, "must be a folder such as notes or notes/methods")
  .refine(
    (path) => !/(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\/|$)/.test(path),
    "is a name that Windows keeps for itself",
  );

const End = z.union([z.string(), z.int(), z.date()], "must be a date").transform((written, context) => {
  const read = readEnd(
    written instanceof Date ? written.toISOString().replace("T00:00:00.000Z", "") : String(written),
  );
  if ("problem" in read) context.addIssue({ code: "custom", message: read.problem });
  return "time" in read ? read.time : z.NEVER;
});

export const GrantedCommand = z.strictObject({
  /** The program and its arguments, exactly. The role can add nothing to them. */
  run: z
    .array(z.string().regex(/^[^\0]*$/, "must be text"))
    .min(1)
    .refine(
      ([program = "sh"]) => program !== "" && !SHELLS.test(program),
      "must name a program itself, and not a shell",
    ),
  seconds: z.int().min(1).max(MOST_SECONDS).default(60),
});
export type GrantedCommand = z.infer<typeof GrantedCommand>;

/** grants/<name>.yml */
export const Grant = z
  .strictObject({
    role: Name,
    reason: z.string().trim().min(1),
    expires: End,
    /** Without this, it holds in every conversation. */
    conversation: z
      .string()
      .regex(/^c[1-9]\d*$/, "must be a conversation's id, such as c4")
      .optional(),
    /** A folder under drafts/ on the record. */
    write: DraftFolder.optional(),
    execute: z.record(Name, GrantedCommand).optional(),
  })
  .refine(
    ({ write, execute = {} }) => write || Object.keys(execute).length > 0,
    "must have write, execute or both",
  );
export type Grant = z.infer<typeof Grant>;

export function grantPath(name: string): string {
  return `grants/${name}.yml`;
}

export const NAMING = "A grant's file is grants/NAME.yml, in lower case.";

export function grantAt(path: string): string | null {
  return GRANT_PATH.exec(path)?.[1] ?? null;
}
