import { CarrelError } from "../../../base/core/errors.ts";
import { count } from "../../../base/core/words.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { proposalHeading } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { hasTag, worksListed, worksNamed } from "../../../kernel/library/work-names.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { commandFormsOf } from "../../../kernel/operations/command-forms.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { edgesAtHand, nameFor, worksAtHand } from "./at-hand.ts";
import { blank } from "./blanks.ts";
import { checked, type Offer } from "./check.ts";

/** With no model, the common requests for an act are known by their form. A rule must fit the whole message, so a question that only shares a word is left alone. */

const LONGEST_REQUEST = 600;
const MOST_CHOICES = 3;
const PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const PLACE = `(?:${PLACES.join("|")}|last|\\d+(?:st|nd|rd|th))`;
const NUMBER = String.raw`#?\d+(?:~\d+)*(?:[-–]\d+)?`;
const ONE_EDGE = `(?:(?:the )?${PLACE}(?: (?:one|edge)s?)?|(?:edges? |numbers? )?${NUMBER})`;
const EDGES = `(?<edges>${ONE_EDGE}(?:(?:, and |, | and )${ONE_EDGE})*|(?:that|this)(?: one| edge)?|it|the edge)`;
const WHY = "(?:(?:,? (?:because|since) |[,;:.] | [-–—] )(?<why>[^?]+))?";
const FIELD = "(?<field>title|authors?|year|doi|isbn)";
const KIND = "(?:paper|work|source|study|article|one)";
const THAT = new RegExp(
  `^(?:(?:that|this|the|its?|these|those|them)(?: ${KIND}s?| studies)?|(?:the |that )?(?<place>${PLACE})(?: ${KIND})?)$`,
  "i",
);
const SEVERAL = /^(?:these|those|them)\b|(?:papers|works|sources|studies|articles|ones)$/i;
const POLITE =
  /^(?:(?:please|ok|okay|no|yes|now|then|actually|(?:can|could|would|will) you|let['’]s|i(?: want|['’]d like| would like) (?:you )?to),? )+/i;

interface Asked {
  view: LibraryView;
  message: Turn;
  previous: string | null;
  /** Whether `/only` holds. The view is of the whole library all the same. */
  isKept: boolean;
  /** Her message, without its courtesies. */
  words: string;
}
type Parts = Partial<Record<string, string>>;
/** The command, its forms, and its arguments: one for each thing that she may mean, and none if it is no such request after all. */
type Rule = [name: string, forms: string[], argumentsOf: (parts: Parts, asked: Asked) => string[]];

const RULES: Rule[] = [
  ["drop", [`(?:drop|refuse|reject|discard|remove|delete) ${EDGES}${WHY}`], onEdges],
  [
    "keep",
    [`(?:only |just )?keep (?:only |just )?${EDGES}(?: only|,? and drop the (?:rest|others))?${WHY}`],
    onEdges,
  ],
  [
    "retract",
    [`retract (?:edge )?#?(?<edge>[\\d~]+)${WHY}`],
    ({ edge, why }) => [`${edge} ${why ?? blank("why")}`],
  ],
  [
    "retract",
    [`retract (?<work>.+?)${WHY}`, "(?<work>.+?) (?:was|has been) (?<fate>retracted|withdrawn)"],
    ({ work, why, fate }, asked) =>
      works(work, asked).map((name) => `${name} ${why ?? (fate ? `It was ${fate}` : blank("why"))}`),
  ],
  [
    "correct",
    [
      `(?:the ${FIELD} (?:of|for|on) (?<work>.+?)) (?:is|are) (?:wrong|incorrect)`,
      `(?:that|this|the|its|(?<work>.+?)['’]s) ${FIELD} (?:is|are) (?:wrong|incorrect)`,
      `(?:fix|correct|change) (?:that|this|the|its) ${FIELD}(?: (?:of|for|on) (?<work>.+?))?`,
    ]
      .map(
        (form) =>
          `${form}(?:(?:[,;:.]| [-–—])? (?:it should be|it should read|it is|it['’]s|to) (?<value>.+))?`,
      )
      .concat(`(?:that|this|the|its) ${FIELD}(?: (?:of|for) (?<work>.+?))? should (?:be|read) (?<value>.+)`),
    ({ work = "that", field = "", value }, asked) => {
      const name = field.toLowerCase().replace(/^author$/, "authors");
      // "The author is wrong" disputes a paper, and does not correct its record.
      if (name === "authors" && /^the authors? (is|are|should)/i.test(asked.words)) return [];
      const right = value ? quoted(value) : `"${blank(`the right ${name}`)}"`;
      return works(work, asked).map((one) => `${one} ${name} ${right} The record had the wrong ${name}`);
    },
  ],
  ...["council", "chorus", "prism", "colloquy"].map(
    (name): Rule => [
      name,
      [
        `(?:ask|consult|convene|(?:put|take) (?:it|this|that) to) the ${name}(?:[:,]? (?:about |on )?(?<matter>.+))?`,
      ],
      ({ matter, mark = "" }, { view, message, previous }) => {
        if (matter && !/^(it|this|that|(?:the same|that|this|my) question)$/i.test(matter))
          return [matter + mark];
        const isQuestion = previous && !requested(view, message, { question: previous, previous: null });
        return [isQuestion && previous.length <= LONGEST_REQUEST ? previous : blank("your question")];
      },
    ],
  ),
  [
    "tag",
    ["tag (?<work>.+?) (?:as|with) (?<tag>.+)", "tag (?<work>.+)"],
    ({ work = "", tag }, asked) => {
      const isOne = THAT.test(work) && !SEVERAL.test(work);
      const sets = isOne ? [] : scope(work, asked);
      // "Tag protein" is a topic, though a title may have the word.
      if (!tag && !THAT.test(work) && !/\d/.test(work)) return [];
      return (sets.length > 0 ? sets : works(work, asked)).map(
        (set) => `${quoted(tag ?? blank("the tag"))} ${set}`,
      );
    },
  ],
  [
    "only",
    [
      "(?:use|search|look at) (?:all (?:of )?(?:my|the) (?:papers|works|holdings|sources)|everything|the whole library)(?: again)?",
    ],
    () => ["off"],
  ],
  [
    "only",
    [
      "(?:(?:only|just) (?:use|search|look at|read)|(?:use|search|look|answer) only(?: at| in| from)?|(?:stick|keep) to|(?:limit|restrict) (?:yourself|this|the search|answers) to) (?<works>.+?)(?: from now on)?",
    ],
    ({ works: written = "" }, asked) => scope(written, asked),
  ],
  [
    "tabulate",
    [
      "(?:tabulate|(?:make|build|create|draw up)(?: me)? (?:a|an evidence) table(?! of contents)(?: of| with| showing)?)(?: (?<columns>.+?))??(?: (?<joint>for|across|from) (?<works>.+))?",
    ],
    ({ columns, joint, works: written }, asked) => {
      const isAll = /^(?:all|every|each|my)(?: of)?(?: my| the)?(?: papers?| works?| stud(?:y|ies))?$/i.test(
        written ?? "",
      );
      const [set] = isAll ? ["all"] : written ? scope(written, asked) : [];
      // In "time from onset", what follows is no set of works.
      const wanted = columns && written && !set ? `${columns} ${joint} ${written}` : columns;
      const questions = wanted?.split(/[,;] (?:and )?| and /).join("; ");
      // Under `/only`, a table with no set takes the works of the scope.
      const rows = !set && asked.isKept ? "" : ` --works ${set ?? blank("a tag, works, or all")}`;
      return [`${questions ?? blank("the columns, with ; between them")}${rows}`];
    },
  ],
  [
    "help",
    [
      "help(?: me)?|what can (?:i|you) do(?: here)?|what (?:are the commands|commands are there)|(?:show|list)(?: me)? (?:the|all) commands|how does this work",
    ],
    () => [""],
  ],
];

/** What to say and offer, if the message is such a request. */
export function requested(
  view: LibraryView,
  message: Turn,
  { question, previous }: { question: string; previous: string | null },
): { text: string; offers: Offer[] } | null {
  if (question.length > LONGEST_REQUEST) return null;
  const words = question.replace(POLITE, "").replace(/(?:,? (?:please|thanks))?[.!?]*$/i, "");
  const isPolite = /^(?:please,? )?(?:can|could|would|will) you /i.test(question);
  const mark = question.endsWith("?") && !isPolite ? "?" : "";
  const asked = { view: { ...view, only: undefined }, message, previous, words, isKept: Boolean(view.only) };
  for (const [name, forms, argumentsOf] of RULES) {
    if (!commandFormsOf(view).some((command) => command.name === name)) continue;
    if (mark && !/^(help|ask|consult|what|how)\b/i.test(words)) continue;
    const match = forms.map((form) => new RegExp(`^(?:${form})$`, "i").exec(words)).find(Boolean);
    if (!match) continue;
    try {
      const offers = argumentsOf({ ...match.groups, mark }, asked).map((one) =>
        checked(view, `/${name} ${one}`),
      );
      if (offers.length === 0) continue;
      return {
        text:
          offers.length > 1
            ? "That could mean more than one work. Choose one."
            : "There is a command for that.",
        offers,
      };
    } catch (error) {
      if (!(error instanceof CarrelError && error.isBadInput)) throw error;
      return { text: error.message, offers: [] };
    }
  }
  return null;
}

function onEdges({ edges: written = "", why = "" }: Parts, { view, message }: Asked): string[] {
  const [{ proposal, edges } = { proposal: null, edges: [] }] = edgesAtHand(view, message);
  const missing = (): CarrelError =>
    new CarrelError(
      "not-found",
      proposal
        ? `${proposalHeading(view, proposal.number)} has only ${count(edges.length, "edge")} waiting.`
        : "No edge is waiting for your decision.",
      "`/status` says what waits.",
    );
  const numbers = (written.match(new RegExp(`${PLACE}|${NUMBER}`, "gi")) ?? []).map((one) => {
    if (new RegExp(`^${NUMBER}$`).test(one)) return one.replace("#", "");
    const edge = edges.at(indexOf(one));
    if (!edge) throw missing();
    return shortSeq(edge.seq);
  });
  if (numbers.length === 0 && !edges[0]) throw missing();
  const lone = edges[0] && edges.length === 1 ? shortSeq(edges[0].seq) : blank("the edge's number");
  // A reason that begins with a figure would be read as one more edge.
  return [`${numbers.join(" ") || lone} ${/^(edges? )?#?\d/i.test(why) ? `because ${why}` : why}`];
}

function indexOf(place: string): number {
  return /^last$/i.test(place)
    ? -1
    : Number.parseInt(place, 10) - 1 || Math.max(0, PLACES.indexOf(place.toLowerCase()));
}

/** Null when her words point at what she was shown, and nothing was. */
function meant(written: string, { view, message }: Asked): Work[] | null {
  const pointing = THAT.exec(written);
  if (!pointing) return worksNamed(view, written);
  const shown = worksAtHand(view, message);
  const place = pointing.groups?.place;
  const found = place ? [shown.at(indexOf(place)) ?? []].flat() : shown;
  return found.length > 0 ? found : null;
}

/** The names of the works that she may mean; or a blank, when there are too many to choose from. */
function works(written = "", asked: Asked): string[] {
  const found = meant(written, asked);
  return !found || found.length > MOST_CHOICES
    ? [`"${blank("the work")}"`]
    : found.map((work) => nameFor(asked.view, work));
}

/** A tag or a list of works, if her words are one. */
function scope(written: string, asked: Asked): string[] {
  const { view } = asked;
  const listed = (found: Work[]): string[] => [found.map((work) => unquoted(nameFor(view, work))).join(", ")];
  if (THAT.test(written)) {
    const found = meant(written, asked);
    return found ? listed(found) : [blank("a tag, or works")];
  }
  const tag = unquoted(
    written.replace(/^(?:my |the )?(?:(?:papers|works) tagged |tag )?| (?:papers|works|tag)$/gi, ""),
  );
  if (view.main.works().some((work) => hasTag(work, tag))) return [tag];
  try {
    return listed(
      worksListed(view, worksNamed(view, written).length === 1 ? written : written.replace(/,? and /g, ", ")),
    );
  } catch (error) {
    if (error instanceof CarrelError && error.isBadInput) return [];
    throw error;
  }
}

function unquoted(words: string): string {
  return words.replace(/^["“'‘](.*)["”'’]$/, "$1");
}

function quoted(words: string): string {
  const bare = unquoted(words);
  return /["”]/.test(bare) ? `\`${bare}\`` : `"${bare}"`;
}
