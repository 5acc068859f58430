import { z } from "zod";
import { sha256 } from "../core/hash.ts";
import { hashShards } from "../core/shards.ts";
import { firstBytes } from "../core/span.ts";
import { hyphenated } from "../core/words.ts";

const CODE_BYTES = 64;

/** Words of any script, joined by hyphens. Node codes and mechanisms take this form. */
export const Hyphenated = z
  .string()
  .regex(/^[\p{L}\p{M}\p{N}]+(-[\p{L}\p{M}\p{N}]+)*$/u, "must be words joined by hyphens");

export const NodeCode = Hyphenated.refine(
  (code) => code === code.toLowerCase().normalize("NFC") && Buffer.byteLength(code) <= CODE_BYTES,
  `must be in lower case, and at most ${CODE_BYTES} bytes long`,
);

export const MapNode = z.object({
  code: NodeCode,
  label: z.string().min(1),
  aliases: z.array(z.string().min(1)).default([]),
});
export type MapNode = z.infer<typeof MapNode>;

/** The code for a new label, or null when the label has no letter or digit. Signs that tell terms apart are spelled. */
export function codeFor(label: string): string | null {
  const spelled = label
    .replace(/(?<=[\p{L}\p{N}+])\+/gu, " plus ")
    .replace(/(?<=[\p{L}\p{N}])[-−](?=\s(?!and|or)|$)/gu, " minus ")
    .replace(/(?<=\p{L})#/gu, " sharp ");
  const code = firstBytes(hyphenated(spelled), CODE_BYTES).replace(/-$/, "");
  return NodeCode.safeParse(code).success ? code : null;
}

const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** A code that some file system would refuse or respell is written in hex. */
export function nodePath(code: string): string {
  const portable = /^[a-z0-9-]+$/.test(code) && !RESERVED_ON_WINDOWS.test(code);
  const name = portable ? code : `x--${Buffer.from(code).toString("hex")}`;
  return `registry/${hashShards(sha256(code), 1)}/${name}.yml`;
}

/** Written without a YAML library, so that every version of Carrel gives two proposals the same bytes. */
export function nodeFile(node: MapNode): Buffer {
  const fields = { code: node.code, label: node.label, aliases: node.aliases };
  return Buffer.from(
    Object.entries(fields)
      .map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`)
      .join(""),
  );
}
