import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { printedPage } from "../../base/core/printed-pages.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { Reading } from "../../kernel/disclosure/reading.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import { describeWork } from "../../kernel/library/citation.ts";
import { isInScope, type LibraryView } from "../../kernel/library/view.ts";
import { textNamed, textOfWork, worksNamed } from "../../kernel/library/work-names.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { listWorks } from "../reading/catalogue.ts";
import { PAGE_MARK } from "../reading/outline.ts";
import { citationsIn, worksCalled } from "./named-work.ts";
import { nameIn, ORDINALS, POINTING, SEVERAL } from "./reading-request.ts";

const CHOICES_NAMED = 10;
const NAME_ONE = "Name it by author and year, words of its title, its DOI or its file's name.";

/** The texts that a name stands for. It throws when that is not clear, for another paper's words would mislead her. */
export function textsMeant(view: LibraryView, recent: Turn[], name: string, page?: string): Source[] {
  if (name && !POINTING.test(name)) return [named(view, name)];
  const cited = lastCited(view, recent);
  const place = /\d+/.exec(name)?.[0] ?? ORDINALS.findIndex((word) => name.toLowerCase().includes(word)) + 1;
  const meant = place ? cited.slice(+place - 1, +place) : /\blast\b/i.test(name) ? cited.slice(-1) : cited;
  if (place && meant.length === 0)
    throw new CarrelError("not-found", `The last reply had ${count(cited.length, "source")}.`, NAME_ONE);
  // A page is looked for in any work, and an earlier reply's source may have left the scope.
  const isAtHand = (one: string): boolean =>
    Boolean(name) ||
    !(page || one.startsWith("doc:")) ||
    worksNamed(view, nameIn(view, one)).some((work) => isInScope(view, work));
  const atHand = meant.filter(isAtHand).map((one) => named(view, one));
  if (SEVERAL.test(name) && atHand.length > 0) return atHand;
  const held = (): Source[] => listWorks(view, {}).works.flatMap((work) => textOfWork(view, work) ?? []);
  if (page && !name) {
    const hasPage = (source: Source): boolean => isPrinted(view, source, page.split(/ ?[-–]/)[0] ?? page);
    const fitting = (atHand.some(hasPage) ? atHand : held()).filter(hasPage);
    if (fitting.length > 0) return [theOne(fitting)];
    throw new CarrelError("not-found", `No work here has a page ${plain(page)}.`, "Only a PDF has pages.");
  }
  const fitting = atHand.length > 0 ? atHand : held();
  if (fitting.length > 0) return [theOne(fitting)];
  throw new CarrelError(
    "not-found",
    "There is no work here to read.",
    "Add papers or notes with `carrel add`.",
  );
}

function named(view: LibraryView, written: string): Source {
  const name = nameIn(view, written);
  const inflected = worksNamed(view, name).length > 0 ? [] : worksCalled(view, name);
  const texts = inflected.flatMap((work) => textOfWork(view, work) ?? []);
  return texts.length > 0 ? theOne(texts) : textNamed(view, name);
}

function theOne(sources: Source[]): Source {
  if (sources[0] && sources.length === 1) return sources[0];
  const lines = sources.slice(0, CHOICES_NAMED).map(({ work }) => plain(describeWork(work)));
  const more = sources.length - lines.length;
  throw new CarrelError(
    "not-found",
    paragraphs(
      "Which work do you mean?",
      bullets(more > 0 ? [...lines, `or one of ${more} more`] : lines),
      NAME_ONE,
    ),
    "",
  );
}

/** The names of the last reply's sources, in the order in which she saw them; or of those she has asked for since. */
function lastCited(view: LibraryView, recent: Turn[]): string[] {
  for (const turn of recent.toReversed()) {
    const pointers = turn.answer?.citations.flatMap((citation) => citation.pointers) ?? [];
    const names =
      turn.kind === "message"
        ? citationsIn(view, Reading.at(view, pointerTo("turn", turn.id)).text())
        : pointers.map((pointer) => pointerTo("doc", parsePointer(pointer).id));
    if (names.length > 0) return [...new Set(names)];
  }
  return [];
}

function isPrinted(view: LibraryView, { copy }: Source, page: string): boolean {
  const text = textFor("agent", view, pointerTo("doc", copy.id));
  const bytes = Buffer.from(text);
  return [...text.matchAll(PAGE_MARK)].some(
    ([, sheet]) => printedPage(bytes, Number(sheet)).toLowerCase() === page.toLowerCase(),
  );
}
