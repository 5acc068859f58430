import { plainText } from "../../../base/core/plain-text.ts";
import { type Quantity, quantitiesOf } from "../../../base/core/quantities.ts";

/** Numbers that say where something is, and not how much. */
const PLACES =
  /^\W*\d{1,2}[.):] |\b(?:tables|fig(?:ure)?s\.?|pages|pp\.|sections|chapters|edges) ?\d+(?:\.\d+)*[a-z]?(?:[-–]\d+|(?:, \d+)*,? and \d{1,3}\b(?!%|\.\d))*|\b(?:table|fig(?:ure)?\.?|page|p\.|section|chapter|appendix|edge) ?\d+(?:\.\d+)*[a-z]?(?:[-–]\d+)?|\[\^?\d+(?:[,–-] ?\d+)*\]/gi;
const ROUGHLY =
  /\b(?:about|around|roughly|approximately|approx|nearly|almost|some|over|under|than|close to|order of)\b|[~∼≈]/i;
const A_FALL =
  /\b(?:decreas|reduc|lower|less|fewer|f[ae]ll|drop|declin|los[st]|below|short|small|down|cut|negativ|minus)/i;
/** A list of numbers, as in "at 3, 6, and 12 months", stays in its clause. */
const CLAUSE_END =
  /[;—]\s|:\s(?!\d)|,? (?:but|though|although|while|whereas|except|apart from|other than|beyond) |, (?=(?:only|and(?! \d)|which|who|where|just) )/i;
const NEGATION =
  /\b(?:not|no|none|nothing|never|neither|nor|cannot|without|lacks?|silent|absent|missing)\b|n['’]t\b/i;
/** In "A dose of 5 mg is not mentioned", what is missing comes first. */
const PASSIVE = /\b(?:is|are|was|were|be|been)(?: \w+ly)? ?$/i;
/** So it does in "The 5 mg dose does not appear". */
const NOT_THERE = /^\S+ (?:\w+ )?(?:be|been|appears?|occurs?|features?|comes? up)\b/i;
/** What was looked for is what is missing. */
const SOUGHT = /\b(?:search|look|ask)(?:ed|ing)?\b|\bwhether\b|^\W*(?:as )?(?:for|to|on|about|regarding)\b/i;
/** What a reply counts for itself. */
const WORKS = String.raw`(?:stud(?:y|ies)|papers?|trials?|works?|sources?|reviews?|passages?|documents?|notes?)\b`;
const COUNT_OF_WORKS = new RegExp(String.raw`\d+ (?:\p{L}+ )?${WORKS}`, "giu");
const COUNT_IN_WORDS = new RegExp(
  String.raw`(?<![\p{L}-])(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) (?!${WORKS})(\p{L}{3,}s|children|people|(?:wo)?men|mice)\b`,
  "giu",
);
/** A reply may count things for itself, in words, up to this many. */
const MOST_COUNTED = 12;
const MOST_OPERANDS = 12;
/** "About" reaches so many words on, as in "about 1,200 to 1,500". */
const ROUGH_REACH = 4;

/** The numbers that a statement asserts. */
export function numbersOf(statement: string): Quantity[] {
  const text = plainText(statement).replace(PLACES, " ");
  const typed = new Set(text.match(/\d+/g)?.map(Number));
  return quantitiesOf(text).filter(
    ({ size, unit, isName }) =>
      !isName &&
      !Number.isNaN(size) &&
      (unit !== "" || size > MOST_COUNTED || !Number.isInteger(size) || typed.has(size)),
  );
}

/** The numbers of a statement that something is missing, but for those that it says are missing. */
export function numbersBesideAbsence(statement: string): Quantity[] {
  const text = plainText(statement).replace(COUNT_OF_WORKS, " ");
  // In another language there is no telling which are which.
  if (!NEGATION.test(text)) return [];
  return text.split(CLAUSE_END).flatMap((clause) => {
    const at = NEGATION.exec(clause)?.index ?? clause.length;
    const before = clause.slice(0, at);
    if (PASSIVE.test(before) || NOT_THERE.test(clause.slice(at))) return [];
    return numbersOf(before.slice(0, SOUGHT.exec(before)?.index));
  });
}

/** Small counts in words, of things of which a source gives a count too. */
export function countsToCheck(statement: string, sources: string[]): Quantity[] {
  return [...plainText(statement).matchAll(COUNT_IN_WORDS)].flatMap(([, count = "", things]) => {
    const counted = new RegExp(String.raw`(\S+) ${things}\b`, "giu");
    const counts = sources.flatMap((source) =>
      [...plainText(source).matchAll(counted)].flatMap(([, word = ""]) =>
        // "10-mg doses" and "12-week courses" count nothing.
        /\d\P{L}*\p{L}/u.test(word) ? [] : quantitiesOf(word),
      ),
    );
    const isPlain = quantitiesOf(`${count} ${things}`).every(({ unit }) => unit === "");
    return isPlain && counts.some(({ isName, unit }) => !isName && unit === "") ? quantitiesOf(count) : [];
  });
}

/** Whether a sentence of a source gives this number, with no other sign or unit, or one that rounds to it. */
export function isGiven(number: Quantity, statement: string, sources: string[]): boolean {
  return sources.some((source) => {
    const text = plainText(source);
    // A comma may part thousands or a list, or mark decimals.
    const readings = new Set([
      text,
      text.replace(/(?<=\d),(?=\d)/g, ", "),
      text.replace(/(?<=\d),(?=\d)/g, "."),
    ]);
    return [...readings].flatMap(quantitiesOf).some((given) => {
      const [unit, own] = [given.unit || given.shared, number.unit || number.shared].map((one) =>
        one.replace(/\/d$/, ""),
      );
      const isShare =
        own === "%" && !unit && given.size <= 1 && roundsTo(100 * given.size, number, statement);
      const isSame =
        (!given.unit || !number.unit || unit === own || isRate(unit, own)) &&
        roundsTo(given.size, number, statement);
      // "A fall of 5" and "−5" say the same.
      const unsigned = given.isNegative ? statement : text;
      const hasSign =
        given.isNegative === number.isNegative || (A_FALL.test(unsigned) && !own?.startsWith("°"));
      return hasSign && (isSame || isShare);
    });
  });
}

/** "5 mg per child" says no more than "5 mg", and percentage points are often written as percent. */
function isRate(unit = "", own = ""): boolean {
  return own.startsWith(`${unit}/`) || [unit, own].sort().join() === "%,pp";
}

/** Whether one of the few words before a number says that it is rough. */
function isRough({ written }: Quantity, statement: string): boolean {
  const leads = plainText(statement).split(written.trim());
  if (leads.length === 1) return ROUGHLY.test(statement);
  return leads
    .slice(0, -1)
    .some((lead) => ROUGHLY.test(lead.trim().split(/\s+/).slice(-ROUGH_REACH).join(" ")));
}

function roundsTo(exact: number, number: Quantity, statement: string): boolean {
  const { size, decimals } = number;
  const zeros = decimals === 0 && isRough(number, statement) ? (/0*$/.exec(`${size}`)?.[0].length ?? 0) : 0;
  const step = 10 ** (zeros - decimals);
  const gap = Math.abs(exact - size);
  // No p-value of 0.4 makes a nought, and no 1.4 makes "1 in 3".
  return gap <= 1e-9 * size || (gap <= step / 2 + 1e-9 * size && gap <= size / 8);
}

/** Whether a number is the sum, difference, product, mean, ratio or percentage of others that stand beside it. */
export function isWorkedOut(number: Quantity, statement: string, operands: Quantity[]): boolean {
  const sizes = operands.slice(-MOST_OPERANDS).map(({ size }) => size);
  const ofTwo = sizes.flatMap((a, at) =>
    sizes.flatMap((b, other) =>
      at === other
        ? []
        : [
            a - b,
            a + b,
            a * b,
            a / b,
            ...(number.unit === "%"
              ? [(100 * a) / b, Math.abs((100 * (a - b)) / b), (100 * a) / (a + b)]
              : []),
          ],
    ),
  );
  const ofRuns = sizes.flatMap((_, from) =>
    sizes.slice(from + 1).flatMap((__, more) => {
      const run = sizes.slice(from, from + more + 2);
      const sum = run.reduce((total, size) => total + size);
      return [sum, ...(/\b(?:mean|average)/i.test(statement) ? [sum / run.length] : [])];
    }),
  );
  return [...ofTwo, ...ofRuns].some((result) => roundsTo(result, number, statement));
}
