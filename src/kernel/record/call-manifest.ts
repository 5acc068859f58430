import { z } from "zod";
import { exactJson, Oid, Sha256, sha256 } from "../../base/core/hash.ts";
import type { Picture } from "../../base/core/picture.ts";
import { PointerText } from "../../base/core/pointer.ts";
import { CallOutcome, Tokens } from "./events/agents.ts";

export const SectionKind = z.enum(["tools", "schema", "system", "user", "assistant", "carry", "tool-result"]);
export type SectionKind = z.infer<typeof SectionKind>;

/** One section of a provider-neutral request. `id` ties a tool's result to the call that asked for it. */
export interface RequestSection {
  kind: SectionKind;
  id?: string | undefined;
  text: string;
  pictures?: Picture[] | undefined;
}

/** Exactly what one model call was shown, and what came of it. */
export const CallManifest = z.object({
  format: z.literal(1),
  time: z.string(),
  role: z.string(),
  /** `provider:model`, or `offline`. */
  binding: z.string(),
  /** Every setting, as it was sent. */
  settings: z.record(z.string(), z.unknown()),
  prompt: z.object({ path: z.string(), sha256: Sha256 }),
  /** The named, versioned procedure that assembled the context. */
  codec: z.string(),
  /** The approved commit that rules, holdings and map were read from. */
  main: Oid,
  /** The edges of the map that brought excerpts into the context. */
  edges: z.array(Sha256),
  /** In a tool round, the manifest whose sections come before these. */
  parent: Sha256.nullable(),
  /** The text of a section is its parts, joined with nothing between them. */
  sections: z.array(
    z.object({
      kind: SectionKind,
      id: z.string().optional(),
      parts: z.array(PointerText),
      /** The hashes of the pictures that follow its text. */
      pictures: z.array(Sha256).min(1).optional(),
    }),
  ),
  /** The `requestHash` of the whole request, its parent's sections included. */
  request: Sha256,
  outcome: CallOutcome,
  problem: z.string().nullable(),
  /** The model that the response named. */
  model: z.string().nullable(),
  usage: Tokens.nullable(),
  /** The raw response, under calls/responses/. */
  response: Sha256.nullable(),
});
export type CallManifest = z.infer<typeof CallManifest>;

export function requestHash(sections: RequestSection[]): string {
  const hashed = sections.map(({ kind, id, text, pictures }) => ({
    kind,
    id,
    text,
    pictures: pictures?.map((one) => one.id),
  }));
  return sha256(exactJson(hashed));
}
