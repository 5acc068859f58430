import type { Feature } from "../../kernel/feature.ts";
import { showPages } from "./publish.ts";

/** The page that the repository opens on, and the catalogue and the map that it leads to. */
export default {
  displays: [showPages],
} satisfies Feature;
