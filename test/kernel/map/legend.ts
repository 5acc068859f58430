import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { Legend } from "../../../src/kernel/map/legend.ts";

/** The legend that every library starts with. */
export const LEGEND = Legend.parse(
  parse(readFileSync(packagePath("library-skeleton", "legend.yml"), "utf8")),
);
