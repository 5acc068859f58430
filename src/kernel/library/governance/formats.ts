import { z } from "zod";
import type { Renderer } from "../../map/renderers/renderer.ts";
import { RENDERERS } from "../../map/renderers/renderers.ts";
import { V2 } from "../../map/renderers/v2.ts";

export const FORMATS_PATH = "formats.yml";
export const MOST_COMPARISONS = 1000;

const RendererId = z
  .string()
  .refine(
    (id) => RENDERERS.some((renderer) => renderer.id === id),
    "names a renderer that this Carrel lacks; upgrade Carrel, or mend the name",
  );

/** formats.yml: the renderers in which the map is written. */
export const Formats = z
  .strictObject({
    /** The map is read from these files alone. */
    current: RendererId,
    beside: z
      .strictObject({
        renderer: RendererId,
        /** The proposal that began this migration, by whose number it is known. */
        proposal: z.int().min(1),
        /** How many must be clean in a row before sealing. */
        comparisons: z.int().min(1).max(MOST_COMPARISONS),
        /** Its files were sealed before, and are sealed again if the migration is abandoned. */
        unsealed: z.literal(true).optional(),
      })
      .optional(),
    sealed: z.array(RendererId).default([]),
  })
  .refine(({ current, beside, sealed }) => {
    const named = [current, ...(beside ? [beside.renderer] : []), ...sealed];
    return new Set(named).size === named.length;
  }, "names one renderer twice");
export type Formats = z.infer<typeof Formats>;

/** What a library without the file has. */
export const FIRST_FORMATS: Formats = { current: V2.id, sealed: [] };

/** For an id that the schema above has passed. */
export function installed(id: string): Renderer {
  const renderer = RENDERERS.find((candidate) => candidate.id === id);
  if (!renderer) throw new Error(`No renderer is installed as ${id}.`);
  return renderer;
}

/** Which format a file under map/ is in. A file that no other format owns counts as the current one's. */
export function placingOf(
  { current, beside, sealed }: Formats,
  path: string,
): { part: "current" | "beside" | "sealed"; renderer: Renderer } {
  if (beside && installed(beside.renderer).owns(path))
    return { part: "beside", renderer: installed(beside.renderer) };
  const old = sealed.map(installed).find((renderer) => renderer.owns(path));
  return old ? { part: "sealed", renderer: old } : { part: "current", renderer: installed(current) };
}
