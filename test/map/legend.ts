import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packagePath } from "../../src/core/package-files.ts";
import { Legend } from "../../src/map/legend.ts";

/** The legend that every library starts with. */
export const LEGEND = Legend.parse(
  parse(readFileSync(packagePath("library-skeleton", "legend.yml"), "utf8")),
);
