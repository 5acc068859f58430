import type { z } from "zod";
import type { LibraryView } from "../../kernel/library/view.ts";
import { ChorusCast } from "./chorus/cast.ts";
import { ColloquyCast } from "./colloquy/cast.ts";
import { CouncilCast } from "./council/cast.ts";
import { PrismCast } from "./prism/cast.ts";
import { RoundtableCast } from "./roundtable/cast.ts";

/** The schema of casts/<form>.yml, for each form of sitting. */
export const CASTS = {
  council: CouncilCast,
  chorus: ChorusCast,
  prism: PrismCast,
  colloquy: ColloquyCast,
  roundtable: RoundtableCast,
};

export type FormName = keyof typeof CASTS;
export type CastOf<Name extends FormName> = z.infer<(typeof CASTS)[Name]>;

export function castFileOf<Name extends FormName>({ main }: LibraryView, form: Name): CastOf<Name> {
  return main.rules.required<CastOf<Name>>(`casts/${form}.yml`);
}
