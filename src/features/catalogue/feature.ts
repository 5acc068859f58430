import type { Feature } from "../../kernel/feature.ts";
import { CATALOGUE_EXPORTS } from "./exports.ts";
import { FILLING_IN } from "./filling-in.ts";

/** The catalogue as a bibliography: filling in its records, and writing them out. */
export default { operations: CATALOGUE_EXPORTS, chores: [FILLING_IN] } satisfies Feature;
