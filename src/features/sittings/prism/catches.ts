import { z } from "zod";
import { PointerText } from "../../../base/core/pointer.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { SittingTables } from "../engine/record.ts";
import { sittingStands } from "../engine/standing.ts";

/** The `facts` of a prism sitting whose readings were compared. */
export const Catches = z.object({
  /** The lenses that gave a reading. An absent one had no chance to catch anything. */
  read: z.array(z.string()),
  /** For each thing that was seen, the lenses that saw it. */
  catches: z.array(z.array(z.string())),
  /** Where the keeper said which lens the rack lacked. */
  lacked: PointerText.nullable(),
});
export type Catches = z.infer<typeof Catches>;

export interface LensTally {
  lens: string;
  readings: number;
  /** How many things it saw that others saw too, and how many it alone saw. */
  shared: number;
  alone: number;
}

/** Oldest first, without those whose words were withheld. */
export function comparedSittings(view: LibraryView): (Catches & { number: number })[] {
  return view.state
    .of(SittingTables)
    .all.where("form", "prism")
    .flatMap(({ number, facts }) => {
      const { data } = Catches.safeParse(facts);
      return data && data.read.length > 0 && sittingStands(view, number) ? { ...data, number } : [];
    });
}

export function tallyOf(lens: string, sittings: Catches[]): LensTally {
  const caught = sittings.flatMap(({ catches }) => catches).filter((lenses) => lenses.includes(lens));
  const alone = caught.filter((lenses) => lenses.length === 1).length;
  const readings = sittings.filter(({ read }) => read.includes(lens)).length;
  return { lens, readings, shared: caught.length - alone, alone };
}
