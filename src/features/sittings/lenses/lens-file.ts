import { z } from "zod";
import { belowFrontMatter } from "../../../kernel/library/governance/files.ts";
import type { Rules } from "../../../kernel/library/governance/rules.ts";
import { ModelChoice } from "../../../kernel/library/governance/settings.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";

/** The lenses whose form code checks. */
export const Instrument = z.enum(["toki-lili", "drosa", "vesi", "taso", "hesi"]);
export type Instrument = z.infer<typeof Instrument>;

/** The front matter of lenses/<name>.md. A lens is a framework: nothing here can give it a memory. */
export const LensHeading = z.strictObject({
  /** What it is good for, in a line. Whoever picks lenses reads this. */
  for: z.string().min(1),
  serves: z.array(z.enum(["council", "prism"])).min(1),
  /** Without this, the form's cast says. */
  model: ModelChoice.optional(),
  instrument: Instrument.optional(),
  /** It borrows a framework from a living culture. */
  "living-culture": z.boolean().default(false),
});

export type Lens = z.infer<typeof LensHeading> & { id: string; framework: string };

export function lensPath(id: string): string {
  return `lenses/${id}.md`;
}

export function lensOf(rules: Rules, id: string): Lens {
  return { ...rules.required<Lens>(lensPath(id)), id, framework: belowFrontMatter(rules.text(lensPath(id))) };
}

export function lensesIn(rules: Rules): Lens[] {
  return rules.usable("lenses/", /^lenses\/(.+)\.md$/).map((id) => lensOf(rules, id));
}

export function lensesFor({ main }: LibraryView, form: "council" | "prism"): Lens[] {
  return lensesIn(main.rules).filter(({ serves }) => serves.includes(form));
}
