import { CarrelError } from "../../../base/core/errors.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import { series } from "../../../base/core/words.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import type { Sight } from "../../../kernel/library/governance/roles.ts";
import { isSourceInScope, type LibraryView } from "../../../kernel/library/view.ts";
import { textNamed, worksNamed } from "../../../kernel/library/work-names.ts";
import { describeArtifact } from "../../drafts/artifact-file.ts";
import { DraftTables } from "../../drafts/record.ts";
import { draftCalled } from "../../drafts/slash-commands.ts";
import { isRefused } from "../../drafts/standing.ts";
import { citationsIn, LONGEST_QUESTION, mentionIn, worksBy } from "../../offline/named-work.ts";
import { openWork } from "../../reading/stretch.ts";

/** A longer text is itself the matter, and what it cites is not. Only its opening is searched for names. */
const LONGEST_REQUEST = 2000;
const QUOTED = /"[^"]+"|“[^”]+”|`[^`]+`/g;
/** In "the draft follow-up schedule" the hyphened word is no name, so one that is not filed must end its phrase. */
const DRAFT_BY_NAME =
  /\b(?:my|our|the) draft ["“`]?([\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)+(?: v\d+)?)(?=["”`.,;:?!]|$| (?:and|or|with|against|for)\b)/gimu;
const MY_DRAFT = /\b(?:(?:my|our|the) (latest|last)|my|our) draft\b/i;
/** "In Kenya 2019" is more likely a place than a paper, and "my Horizon 2020 grant" or "Spring 2024" a thing or a time. */
const BEFORE_NO_WORK = /\b(?:in|at|to|for|during|since|until|before|after|the|an?|my|our|this|that) $/i;
const SEASON = /^(?:spring|summer|autumn|fall|winter|easter|christmas|early|mid|late|year)\b/i;
const AS_A_WORK = /^ (?:paper|article|preprint)\b/;
const PIECE_OF_REQUEST = new RegExp(
  `.{1,${LONGEST_QUESTION - 1}}(?:[.?!;] |$)|.{1,${LONGEST_QUESTION - 1}} `,
  "gs",
);

/** A work, by the pointer to its text; or a draft, by its name and the pointer to the words that were filed. */
export type NamedText = { pointer: string; draft?: string | undefined };

/** The works and drafts that her words name, and why each other name leads to none. */
export function namedIn(
  view: LibraryView,
  words: string,
  sees: Sight[],
): { texts: NamedText[]; faults: CarrelError[] } {
  const request =
    words.length > LONGEST_REQUEST ? words.slice(0, LONGEST_QUESTION).replace(/\S*$/, "") : words;
  const texts = new Map<string, NamedText>();
  const faults: CarrelError[] = [];
  const finders = [
    ...workNamesIn(view, request).map((name) => () => workCalled(view, name)),
    ...draftNamesIn(view, request).map((name) => () => draftFiled(view, name)),
  ];
  for (const find of finders) {
    try {
      const text = find();
      const sight = parsePointer(text.pointer).kind === "doc" ? "holdings" : "transcript";
      if (!sees.includes(sight))
        throw new CarrelError(
          "not-allowed",
          `These seats may not see the ${sight}, so they cannot read what you name.`,
          `Add \`${sight}\` to \`sees\` in the form's file under casts/.`,
        );
      texts.set(text.pointer, text);
    } catch (error) {
      if (!(error instanceof CarrelError)) throw error;
      faults.push(error);
    }
  }
  return { texts: [...texts.values()], faults };
}

/** Asks her, before anything is spent, about a name that fits no text or several. */
export function checkNames(
  view: LibraryView,
  words: string,
  sees: Sight[],
  missing: string | undefined,
): void {
  if (missing === "ignore") return;
  if (missing !== undefined)
    throw new CarrelError(
      "usage",
      "`missing=` takes only `ignore`.",
      "Write `missing=ignore`, or leave it out.",
    );
  const { faults } = namedIn(view, words, sees);
  if (faults[0])
    throw new CarrelError(
      faults[0].code,
      `Which text do you mean? ${[...new Set(faults.map(({ message }) => message))].join(" ")}`,
      "Nothing was spent. Ask again, or put `missing=ignore` before your question to sit without it.",
    );
}

function workNamesIn(view: LibraryView, request: string): string[] {
  const quoted = (request.match(QUOTED) ?? []).filter(
    (name) => /\.(?:pdf|md|txt|docx|html?|epub).$/i.test(name) || (/ .+ /.test(name) && isTitle(view, name)),
  );
  const rest = quoted.reduce((text, name) => text.replace(name, "it"), request);
  const names = (rest.match(PIECE_OF_REQUEST) ?? []).flatMap((piece) => {
    const cited = citationsIn(view, piece).filter(
      (name) => !isPlaceOrTime(name, piece) || worksBy(view, name).length > 0,
    );
    if (cited.length > 0)
      return cited.map((name) => name.replace(/ (?:and|&) (?:colleagues|others|co-?workers)/, ""));
    // "The mulch study" may be no name at all, so it counts only where it fits one work. An author's name always counts.
    const { works = [], words = "" } = mentionIn(view, piece) ?? {};
    if (works.length > 1) return worksBy(view, words).length > 0 ? words : [];
    return works
      .flatMap(({ id }) => view.main.copiesInForce(id).slice(-1))
      .map(({ id }) => pointerTo("doc", id));
  });
  return [...quoted, ...names];
}

function isPlaceOrTime(name: string, piece: string): boolean {
  const [before = "", after = ""] = piece.split(name);
  if (!/ \d{4}$/.test(name) || / et al\b/.test(name) || AS_A_WORK.test(after)) return false;
  return BEFORE_NO_WORK.test(before) || SEASON.test(name) || /^[-–/]\d/.test(after);
}

function isTitle(view: LibraryView, quoted: string): boolean {
  const words = quoted.slice(1, -1).toLowerCase();
  return worksNamed(view, quoted).some(({ title }) => title.toLowerCase().startsWith(words));
}

function workCalled(view: LibraryView, name: string): NamedText {
  const { source } = openWork(view, textNamed(view, name), "agent");
  return { pointer: pointerTo("doc", source.copy.id) };
}

/** Null stands for "my draft", and the empty name for the latest. */
function draftNamesIn(view: LibraryView, request: string): (string | null)[] {
  const lower = request.toLowerCase();
  const filed = draftsFiled(view).flatMap((name) => {
    const before = name.includes("-") ? "" : '(?<=draft ["“`]?)';
    return (
      lower.match(
        new RegExp(String.raw`${before}(?<![\p{L}\p{N}-])${name}(?: v\d+)?(?![\p{L}\p{N}-])`, "gu"),
      ) ?? []
    );
  });
  const named = [...filed, ...[...request.matchAll(DRAFT_BY_NAME)].map(([, name = ""]) => name)];
  const mine = MY_DRAFT.exec(request);
  if (named.length > 0 || !mine) return named;
  // With words of some length, or a file's name, she has said what her draft is.
  const isGiven = request.length > LONGEST_QUESTION || workNamesIn(view, request).length > 0;
  return isGiven ? [] : [mine[1] ? "" : null];
}

function draftsFiled({ state }: LibraryView): string[] {
  const drafts = state.of(DraftTables).proposed.where("kind", "draft");
  return [...new Set(drafts.filter((one) => !isRefused(state, one)).map(({ name }) => name))];
}

function draftFiled(view: LibraryView, name: string | null): NamedText {
  const filed = draftsFiled(view);
  if (name === null && filed.length > 1)
    throw new CarrelError("not-found", `Your draft could be ${series(filed.map(code), "or")}.`, "Name one.");
  const found = draftCalled(view, name ?? "");
  const draft = describeArtifact(found);
  const isOutside = parsePointer(found.from).kind === "doc" && !isSourceInScope(view, found.from);
  if (isOutside || Reading.at(view, found.from).text() === "")
    throw new CarrelError(
      "not-allowed",
      `${plain(draft)} cannot be read in this conversation.`,
      "Ask in another.",
    );
  return { pointer: found.from, draft };
}
