import { plain } from "../../../base/core/markdown-text.ts";
import { series } from "../../../base/core/words.ts";
import { canonical, isPersonal, readAloud, twinsOf } from "../../disclosure/personal.ts";
import { lossMark } from "../../disclosure/retracted.ts";
import { groundsOf } from "../../disclosure/withdrawn.ts";
import type { LibraryView } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import { hasSigns } from "../../map/legend.ts";
import { areOpposed } from "../../map/odds.ts";
import type { Tuple } from "../../map/tuple.ts";
import type { ProposedEdge } from "../../record/rows.ts";
import { citationOf } from "./quotation.ts";

/** Where an edge comes from: a passage of each work that it still quotes, or with none, the words that were said. */
export function originsOf(view: LibraryView, edge: { pointers: string[] }): string[] {
  const grounds = groundsOf(view, edge);
  const sources = grounds.filter((pointer) => pointer.startsWith("doc:"));
  const all = sources.length > 0 ? sources : grounds;
  const texts = all.map((pointer) => pointer.split("#")[0]);
  return all.filter((_, place) => texts.indexOf(texts[place]) === place);
}

export function originMark(view: LibraryView, edge: { pointers: string[] }): string {
  const origins = originsOf(view, edge).map((pointer) => citationOf(view, pointer));
  return origins.length > 0 ? `, from ${series(origins)}` : "";
}

/** A paragraph for each edge, on the map or proposed `beside` this one, that reports another result. */
export function oppositionTo(view: LibraryView, edge: ProposedEdge, beside: ProposedEdge[]): string[] {
  const legend = view.main.rules.legend();
  if (edge.pins || !hasSigns(legend) || isPersonal(view, edge.tuple)) return [];
  const meaning = (tuple: Tuple): Tuple => ({
    ...tuple,
    subject: canonical(view, tuple.subject),
    object: canonical(view, tuple.object),
  });
  const own = meaning(edge.tuple);
  const replaced = beside.flatMap(({ pins }) => pins?.[1]?.hash ?? []);
  const onMap = twinsOf(view, edge.tuple.subject)
    .flatMap((twin) => view.main.edgesAt(twin))
    .filter(({ hash }) => view.main.stands(hash) && !replaced.includes(hash));
  return [...onMap, ...beside.filter(({ pins }) => !pins)]
    .filter(({ tuple }) => areOpposed(own, meaning(tuple), legend) && !isPersonal(view, tuple))
    .map((other) => {
      const where = view.main.stands(other.hash) ? "on your map" : "in this proposal";
      const says = plain(readAloud(view, other.tuple)) + lossMark(view, other);
      return `**Opposed** by edge ${shortSeq(other.seq)} ${where}: ${says}${originMark(view, other)}. You can keep both.`;
    });
}
