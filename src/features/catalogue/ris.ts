import { plugins } from "@citation-js/core";
import "@citation-js/plugin-ris";
import { z } from "zod";
import type { CslName } from "../../base/citations/csl.ts";
import { familyOf } from "../../base/citations/names.ts";
import { withoutMarkup } from "../../base/citations/tex.ts";
import { flattened } from "../../base/core/words.ts";
import { type Cited, cslOf } from "../../kernel/library/catalogue.ts";
import { listIn } from "../holdings/catalogues/written.ts";

const Entries = z.array(z.record(z.string(), z.unknown()));

/** Citation.js chooses the tags. Its own text breaks words at 70 characters, so the lines are written here. */
export function risOf(works: Cited[]): string {
  const items = cslOf(works);
  const entries = Entries.parse(plugins.output.format("ris", items, { format: "object" }));
  return items
    .map((item, at) => {
      const { TY = "GEN", ...tagged } = entries[at] ?? {};
      const [first, last] = /^\w+[-–]+\w+$/.test(item.page ?? "") ? (item.page?.split(/[-–]+/) ?? []) : [];
      const fields = {
        TY,
        ...tagged,
        AU: item.author?.map(listedName),
        TI: item.title && withoutMarkup(item.title),
        PY: works[at]?.year,
        ...(last && { SP: first, EP: last }),
        KW: listIn(item.keyword),
        N1: [item.note, item.annote],
        ID: item.id,
      };
      const lines = Object.entries(fields).flatMap(([tag, values]) =>
        [values].flat().flatMap((value) => (value ? `${tag}  - ${flattened(String(value))}\n` : [])),
      );
      return `${lines.join("")}ER  - \n`;
    })
    .join("\n");
}

/** A comma at its end keeps an institution's name whole. */
function listedName(name: CslName): string {
  const given = [name.given, name["dropping-particle"]].filter(Boolean).join(" ");
  return name.literal ? `${name.literal},` : [familyOf(name), given, name.suffix].filter(Boolean).join(", ");
}
