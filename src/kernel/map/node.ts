import { z } from "zod";
import { sha256 } from "../../base/core/hash.ts";
import { hashShards } from "../../base/core/shards.ts";
import { firstBytes } from "../../base/core/span.ts";
import { hyphenated } from "../../base/core/words.ts";
import { unveil, veil } from "./veil.ts";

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
  hanzi: z
    .string()
    .regex(/^\p{sc=Han}{1,20}$/u, "must be Chinese characters")
    .optional(),
  dewey: z
    .string()
    .regex(/^\d{3}(\.\d{1,9})?$/, "must be three digits, with or without decimals, such as 612.82")
    .optional(),
  /** The node that this one turned out to be. Its edges stay as they are, and queries follow. */
  "same-as": NodeCode.optional(),
  /** The account of the person whose personal matter this is. */
  personal: z.string().min(1).optional(),
});
export type MapNode = z.infer<typeof MapNode>;

/** All that a node is called, its label first. */
export function namesOf({ label, aliases, hanzi }: MapNode): string[] {
  return [label, ...aliases, ...(hanzi ? [hanzi] : [])];
}

/** A node as its file has it. Each word of a personal one is veiled. */
export const StoredNode = z.preprocess((stored) => eachText(stored, (text) => unveil(text) ?? text), MapNode);

function eachText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => eachText(item, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, eachText(field, change)]));
}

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

/** A personal code is written in hex, and so is one that some file system would refuse or respell. */
export function nodePath(code: string, veiled: boolean = false): string {
  const portable = /^[a-z0-9-]+$/.test(code) && !RESERVED_ON_WINDOWS.test(code);
  return `registry/${hashShards(sha256(code), 1)}/${portable && !veiled ? code : veil(code)}.yml`;
}

export function pathOfNode({ code, personal }: MapNode): string {
  return nodePath(code, personal !== undefined);
}

/** JSON leaves a few characters bare that YAML forbids, or that older readers take for the end of a line. */
function inYaml(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Written without a YAML library, so that every version of Carrel gives two proposals the same bytes. */
export function nodeFile(node: MapNode): Buffer {
  const { code, label, aliases, hanzi, dewey, "same-as": same, personal } = node;
  // A label that only looks veiled is veiled, so that it reads back as itself.
  const written = (text: string): string => (personal || unveil(text) !== null ? veil(text) : text);
  return Buffer.from(
    Object.entries({ code, label, aliases, hanzi, dewey, "same-as": same, personal })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}: ${inYaml(eachText(value, written))}\n`)
      .join(""),
  );
}
