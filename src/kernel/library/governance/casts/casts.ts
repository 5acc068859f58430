import type { z } from "zod";
import { ChorusCast } from "./chorus.ts";
import { ColloquyCast } from "./colloquy.ts";
import { CouncilCast } from "./council.ts";
import { PrismCast } from "./prism.ts";
import { RoundtableCast } from "./roundtable.ts";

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
