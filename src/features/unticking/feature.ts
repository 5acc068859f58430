import type { Feature } from "../../kernel/feature.ts";
import { READ_BOXES } from "./read-boxes.ts";

/** Dropping an edge by unticking its box in a pull request. */
export default { duties: READ_BOXES } satisfies Feature;
