import { plain } from "../../base/core/markdown-text.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { fileUrl, homeUrl } from "../../base/forge/address.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { retractedWorks } from "../../kernel/disclosure/retracted.ts";
import { groundsOf } from "../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import { describeReference, referenceTo, surname } from "../../kernel/library/citation.ts";
import { publishedIn } from "../../kernel/library/description.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import { CATALOGUE_PAGE, HOME_PATH, MAP_PAGE } from "../../kernel/library/home-page.ts";
import { titleOf, type Work } from "../../kernel/library/manifest.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { NO_TEXT, worksWithoutText } from "../../kernel/library/without-text.ts";
import type { Shareable } from "../backup/shareable.ts";
import { edgeLine } from "../map/edges.ts";
import { overviewOf } from "../map/overview.ts";
import { inShelfOrder } from "../map/queries/graph.ts";

/** A forge stops rendering a long file, so a long list goes on over several. */
const LINES_ON_A_PAGE = 250;
const AUTHORS_NAMED = 3;

export interface Page {
  path: string;
  text: string;
}

interface Listing {
  name: string;
  title: string;
  /** On the first page only. */
  opening: string;
  lines: string[];
}

/** The catalogue and the map. What only conversations support is there too, since this repository holds those anyway. */
export function pagesFor(address: ForgeAddress, shareable: Shareable): Page[] {
  const { graph, fromTranscript } = shareable;
  const { view } = graph;
  const sources = [...shareable.sources, ...fromTranscript.sources];
  const edges = inShelfOrder([...shareable.edges, ...fromTranscript.edges]);
  const byCopy = new Map(sources.map((source) => [source.copy.id, source]));
  const link = (words: string, { copy }: Source): string => {
    const { path } = copy;
    return disclosed(view, path) === path ? `[${words}](${fileUrl(address, "main", path)})` : words;
  };
  const ground = (pointer: string): string => {
    const { kind, id } = parsePointer(pointer);
    if (kind !== "doc") return "a conversation";
    const source = byCopy.get(view.main.latestCopy(id));
    if (!source) return "a source that is not in the catalogue";
    return link(shown(view, describeReference(referenceTo(view, pointer))), source);
  };
  const sentence = (edge: MapEdge): string =>
    `${edgeLine(graph, edge)}. From ${[...new Set(groundsOf(view, edge).map(ground))].join("; ")}.`;
  const map = {
    name: MAP_PAGE,
    title: "The map",
    opening: paragraphs(overviewOf(graph, edges), edges.length > 0 && "## In words"),
    lines: edges.map(sentence),
  };

  const foot = paragraphs(
    "---",
    `[Home](${homeUrl(address)}) · [Catalogue](${CATALOGUE_PAGE}.md) · [Map](${MAP_PAGE}.md)`,
    "<sub>This shows what you have accepted, without personal or withheld matter. Carrel writes it afresh, so a change made here is lost.</sub>",
  );
  return [
    { path: HOME_PATH, text: "# The library's pages" },
    ...[catalogue(view, sources, link), map].flatMap(paged),
  ].map(({ path, text }) => ({ path, text: `${paragraphs(text, foot)}\n` }));
}

function catalogue(
  view: LibraryView,
  sources: Source[],
  link: (words: string, source: Source) => string,
): Listing {
  const byWork = new Map<string, Source[]>();
  for (const source of sources) byWork.set(source.work.id, [...(byWork.get(source.work.id) ?? []), source]);
  const held = [...byWork.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const { work } = first;
    const versions = others.map((other, place) => link(`text ${place + 2}`, other));
    return {
      work,
      line: [entry(view, work, link(shown(view, titleOf(work)), first)), ...versions].join(" · "),
    };
  });
  const bare = worksWithoutText(view.main).map((work) => ({
    work,
    line: `${entry(view, work, shown(view, titleOf(work)))} · ${NO_TEXT}`,
  }));
  const retracted = retractedWorks(view.main)
    .filter(({ work }) => work.species !== "note")
    .map(({ work, fate, date }) => ({
      work,
      line: `${entry(view, work, shown(view, titleOf(work)))} · **${fate} on ${date}**`,
    }));
  const filedUnder = (work: Work): string =>
    `${surname(work.authors[0] ?? "") || work.title} ${work.year} ${work.title} ${work.id}`;
  const quarantined = view.main.quarantined().length;
  return {
    name: CATALOGUE_PAGE,
    title: "The catalogue",
    opening: paragraphs(
      held.length + bare.length > 0
        ? `${count(held.length + bare.length, "work")}, by first author. A title leads to its text.`
        : "There are no sources yet. They come here when you merge the proposal that adds them.",
      quarantined > 0 &&
        `Not listed: ${count(quarantined, "file")} in quarantine. Write \`/holdings\` to see why.`,
    ),
    lines: [...held, ...bare, ...retracted]
      .sort((a, b) => filedUnder(a.work).localeCompare(filedUnder(b.work), "en"))
      .map(({ line }) => line),
  };
}

function entry(view: LibraryView, { authors, year, species, doi, csl }: Work, title: string): string {
  const others = authors.length - AUTHORS_NAMED;
  const names =
    authors.slice(0, AUTHORS_NAMED).join("; ") + (others > 0 ? ` and ${count(others, "other")}` : "");
  const details = [names, year, publishedIn({ csl }), species, doi && `doi:${doi}`]
    .filter(Boolean)
    .join(" · ");
  return `**${title}** · ${shown(view, details)}`;
}

/** Masked before it is escaped, since an escaped name would not be recognised. */
function shown(view: LibraryView, words: string): string {
  return plain(disclosed(view, words));
}

export function paged({ name, title, opening, lines }: Listing): Page[] {
  const length = Math.max(1, Math.ceil(lines.length / LINES_ON_A_PAGE));
  const paths = Array.from({ length }, (_, place) =>
    place === 0 ? `${name}.md` : `${name}-${place + 1}.md`,
  );
  return paths.map((path, place) => {
    const numbers = paths.map((to, other) => (to === path ? `**${other + 1}**` : `[${other + 1}](${to})`));
    const turning = length > 1 && `This list has ${length} pages: ${numbers.join(" · ")}`;
    const part = lines.slice(place * LINES_ON_A_PAGE, (place + 1) * LINES_ON_A_PAGE);
    return { path, text: paragraphs(`# ${title}`, place === 0 && opening, turning, bullets(part), turning) };
  });
}
