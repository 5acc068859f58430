import { z } from "zod";
import { DIVISIONS } from "../map/dewey.ts";

/** The subjects as models see them: words without digits, and called shelves, since an edge has a subject already. */
export const SHELVES = `# Shelves\n\n${[...DIVISIONS.values()].map((words) => `- ${words}\n`).join("")}\n`;

/** A shelf that is left out or malformed costs the node its number, and never the answer that holds it. */
export function shelfFor(what: string): z.ZodOptional<z.ZodCatch<z.ZodNullable<z.ZodString>>> {
  return z
    .string()
    .nullable()
    .catch(null)
    .optional()
    .describe(`The shelf for ${what}, in the exact words of the list, or null.`);
}
