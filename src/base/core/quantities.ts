/** A number as it is written: with its sign, any "less than", and its unit. */
export interface Quantity {
  written: string;
  amount: string;
  /** Without its sign. NaN for a fraction's own character. */
  size: number;
  decimals: number;
  isNegative: boolean;
  /** It is part of a name, such as CD4. */
  isName: boolean;
  unit: string;
  /** The unit at the end of its list or range, as in "5 or 10 mg". */
  shared: string;
  /** No word follows it, as in a table's cell. */
  isBare: boolean;
}

const SMALL =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES: Record<string, number> = { dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 };
const BELOW_100 = `(?:(?:${TENS.join("|")})(?:[- ](?:${SMALL.slice(1, 10).join("|")}))?|${SMALL.join("|")})\\b`;
const SCALE = `(?:${Object.keys(SCALES).join("|")})\\b`;
const IN_WORDS = new RegExp(
  `\\b(?:(?:${BELOW_100}|\\d+(?:\\.\\d+)?|a)(?:[- ]${SCALE})+(?:,?(?: and)?[- ]${BELOW_100}(?:[- ]${SCALE})*)*|${BELOW_100}|${SCALE})`,
  "gi",
);

const SPELLINGS: [RegExp, string][] = [
  [/(?<=\d)[,\u2009\u202f\u00a0](?=\d{3}(?!\d))(?<!(?<!\d)0.|\.\d+.)/g, ""],
  [/(?<=\d)[·,](?=\d)/g, "."],
  [/\s+/g, " "],
  [/µ|\b(?:mc|u)(?=g\b)|(?<=\d)(?:mc|u)(?=g\b)|\bmicro(?=gram|lit|met|mol|sec)/g, "μ"],
  [/\bmilli(?=gram|lit|met|mol|sec)/gi, "m"],
  [/\bkilo(?=gram|met)/gi, "k"],
  [/\bcenti(?=met)/gi, "c"],
  [/\bnano(?=gram|met|mol|sec)/gi, "n"],
  [
    /(?<=(?<!\p{L})[μmkcn]?)(?:(g)ram(?:me)?|(l)it(?:re|er)|(m)et(?:re|er)|(mol)e|(s)ec(?:ond)?)s?\b/gu,
    "$1$2$3$4$5",
  ],
  [/(?<!\p{L})(?:(min)(?:ute)?|(h)(?:ou)?r|(d)ay|(w)(?:ee)?k|(mo)nth|(y)(?:ea)?r)s?\b/gu, "$1$2$3$4$5$6"],
  [/\bpercentage points?\b/gi, "pp"],
  [/\bper ?cent\b/gi, "%"],
  [/ (?:daily|a d)\b/g, "/d"],
  [/ per | ?\/ ?/g, "/"],
  [/[°º] ?(?=[CF]\b)/g, "°"],
  [/\b(?:less|fewer) than /gi, "<"],
  [/\b(?:more|greater) than /gi, ">"],
  [/\bat least |>=|⩾/gi, "≥"],
  [/\bat most |<=|⩽/gi, "≤"],
  [/\+\/[-−]/g, "±"],
  [/(?<![\d%] )\bminus |(?<![\d%)] ?)− /gi, "−"],
  [/(?<=\b10)[⁻⁺]?[⁰¹²³⁴-⁹]+/g, "^$&"],
  [/\btwice\b/gi, "2 times"],
  [/\bhalf\b(?!-li)/gi, "½"],
];

const SIMPLE = String.raw`(?:%|‰|°[CF]?|[fpnμmcdkMGT]?(?:mol|Hz|Pa|Gy|Sv|Bq|eV|Eq|IU|cal|Wh|[gmslLMVWJNUBΩ])|min|mo|[hdwyK]|pp[mb]?|mmHg|bpm|rpm|dB|k?Da|lbs?|oz|ft|ha|fold|USD|EUR|GBP)[²³]?(?![\p{L}\d])`;
const UNIT = String.raw`${SIMPLE}(?:\/[\p{L}\d.²³]*[\p{L}²³]|[ ·]\p{L}+⁻[¹²³])*`;
const QUANTITY = new RegExp(
  String.raw`(?:(?<bound>[<>≤≥]) ?)?(?<minus>(?<![\p{L}\d%)])[-−–‐‑])?(?<money>[$€£¥])?(?<name>(?<=\p{L})[-‐]?)?` +
    String.raw`(?<digits>\d+(?:\.\d+)?|(?<![\p{L}\d)])\.\d+|[¼-¾⅐-⅞])` +
    String.raw`(?:(?: ?[×x] ?10)?\^(?<power>[-−⁻⁺]?[\d⁰¹²³⁴-⁹]+)|[eE](?<exponent>[-−+]?\d+))?(?:[- ]?(?<unit>${UNIT}))?`,
  "gu",
);
const JOINT = /^(?: ?(?:[-–—−±,/]|to|and|or|vs\.?|versus) ?)+$/;
/** A unit that heads a column or a row, as in "Dose (mg)" or "Age, years". */
const HEADING_UNIT = new RegExp(`(?:[([]|, )(${UNIT})(?= ?(?:[)\\]|]|$))`, "gu");

function inDigits(words: string): string {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[-, ]+/)) {
    const scale = SCALES[word];
    if (scale && scale > 100) [total, group] = [total + (group || 1) * scale, 0];
    else if (scale) group = (group || 1) * scale;
    else if (TENS.includes(word)) group += 20 + 10 * TENS.indexOf(word);
    else group += SMALL.includes(word) ? SMALL.indexOf(word) : Number(word) || 0;
  }
  return String(Number((total + group).toPrecision(15)));
}

function normalised(text: string): string {
  const spelt = SPELLINGS.reduce((all, [form, usual]) => all.replace(form, usual), text.normalize());
  return spelt.replace(IN_WORDS, inDigits);
}

function usualUnit(unit: string): string {
  return unit.replace(/[ ·](\p{L}+)⁻¹/gu, "/$1").replace(/(?<=(?:^|\/)[μmd]?)l\b/gu, "L");
}

function quantitiesIn(text: string): Quantity[] {
  const found: Quantity[] = [];
  let nextAt = text.length;
  for (const { 0: written, index, groups = {} } of [...text.matchAll(QUANTITY)].reverse()) {
    const { bound = "", minus, money = "", name, digits = "", power, exponent, unit = "" } = groups;
    const after = text.slice(index + written.length, nextAt);
    const raised = (power ?? exponent)?.normalize("NFKC").replace("−", "-");
    const size = `${Number(digits) || digits.replace(/^[0.]+$/, "0")}${raised ? `e${Number(raised)}` : ""}`;
    const next = JOINT.test(after) ? found[0] : undefined;
    found.unshift({
      written,
      amount: `${name === undefined ? "" : "name "}${bound}${minus ? "-" : ""}${size}`,
      size: Number(size),
      decimals: (digits.split(".")[1]?.length ?? 0) - Number(raised ?? 0),
      isNegative: minus !== undefined,
      isName: name !== undefined,
      unit: money + usualUnit(unit),
      shared: next?.unit || next?.shared || "",
      isBare: !/^[- ]?\p{L}/u.test(after),
    });
    nextAt = index;
  }
  return found;
}

/** The numbers of a text, whether in figures or in English words. */
export function quantitiesOf(text: string): Quantity[] {
  return quantitiesIn(normalised(text));
}

/** The numbers of a value that none of its quotations has with the same sign and unit. */
export function numbersMissing(value: string, quotations: string[]): string[] {
  const texts = quotations.map(normalised);
  const given = texts.flatMap(quantitiesIn);
  const headings = texts.flatMap((text) =>
    [...text.matchAll(HEADING_UNIT)].map(([, unit = ""]) => usualUnit(unit)),
  );
  const unitsOf = ({ unit, shared, isBare }: Quantity): string[] =>
    unit ? [unit, unit.replace(/\/d$/, "")] : ["", shared, ...(isBare ? headings : [])];
  const isGiven = ({ amount, unit, shared }: Quantity): boolean =>
    given.some(
      (one) => one.amount === amount && [unit, unit || shared].some((own) => unitsOf(one).includes(own)),
    );
  return quantitiesOf(value).flatMap((one) => (isGiven(one) ? [] : one.written));
}
