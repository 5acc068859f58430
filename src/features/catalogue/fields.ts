import { CslName } from "../../base/citations/csl.ts";
import { nameOf, writtenName } from "../../base/citations/names.ts";
import { flattened } from "../../base/core/words.ts";
import { recordOf } from "../../kernel/library/description.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { fieldCalled, labelOf, NAMES, shownValue, USUAL_FIELDS } from "../holdings/intake/correctable.ts";

/** A field of a work's record, as a form has it. Names are one to a line. */
export interface Field {
  name: string;
  label: string;
  value: string;
  /** False for one that holds something that words cannot set. */
  isCorrectable: boolean;
}

const LABELS: Record<string, string> = {
  "container-title": "Journal or book",
  key: "Citation key",
  URL: "Web address",
  arxiv: "arXiv id",
  note: "Extra",
};
/** Each says the same as another field. */
const REPEATED = ["year", "DOI", "ISBN", "custom"];

/** The usual fields, and every other that this work has. */
export function fieldsOf(work: Work): Field[] {
  const record = recordOf(work);
  const usual = USUAL_FIELDS.flatMap((word) => fieldCalled(word) ?? []);
  const custom = Object.keys(record.custom ?? {}).map((name) => `custom.${name}`);
  const names = new Set([...usual, ...Object.keys(record), ...custom]);
  return [...names]
    .filter((name) => !REPEATED.includes(name))
    .map((name) => {
      const people = NAMES.includes(name) ? CslName.array().safeParse(record[name]).data : undefined;
      const words = labelOf(name).replace(/[-_]/g, " ");
      const label =
        (Object.hasOwn(LABELS, name) && LABELS[name]) || words.charAt(0).toUpperCase() + words.slice(1);
      // A chapter's ISBN is that of its volume, and so is in the record alone.
      const value =
        people?.map(typedName).join("\n") ??
        (shownValue(work, name) || (name === "isbn" && record.ISBN) || "");
      const isCorrectable = typeof record[name] !== "object" || fieldCalled(name.toLowerCase()) !== null;
      return { name, label, value, isCorrectable };
    });
}

/** In a form that is read back as the same name. */
function typedName(name: CslName): string {
  const written = writtenName(name);
  return name.literal && !nameOf(written).literal ? `{${written}}` : written;
}

/** What she typed in a form, as `/correct` takes it. */
export function asCorrection(field: string, typed: string): string {
  const text = typed.replace(/\r\n?/g, "\n").trim();
  if (text === "") return field === "title" ? "" : "none";
  if (NAMES.includes(field)) return `${text.split("\n").map(flattened).join(";")};`;
  return ["abstract", "note", "annote"].includes(field) ? text : flattened(text);
}
