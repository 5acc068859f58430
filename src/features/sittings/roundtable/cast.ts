import { z } from "zod";
import { ModelChoice, Name } from "../../../kernel/library/governance/settings.ts";
import { EVERY_CAST } from "../engine/cast.ts";
import { MemoryKind } from "./record.ts";

const Words = z.string().min(1);
const Fraction = z.number().min(0).max(1);
const Hundredths = Fraction.multipleOf(0.01, "must have two decimal places at most");

function range(lowest: number): z.ZodType<[number, number]> {
  return z
    .tuple([z.int().min(lowest), z.int().min(lowest)])
    .refine(([least, most]) => least <= most, "must give the smaller number first");
}

const Format = z.strictObject({
  for: Words,
  seats: range(2),
  turns: range(2),
  temperature: z.number().min(0).max(2),
  chair: Name,
  /** Always seated, with the chair, unless she names the table herself. */
  needs: z.array(Name).default([]),
  /** The most characters in a turn. */
  cap: z.int().min(40),
  result: Name.optional(),
  topicless: z.boolean().default(false),
  /** Each seat is assigned to argue for the matter or against it. */
  sides: z.boolean().default(false),
  /** It does not end until whoever commits has been heard. */
  "ends-in-commitment": z.boolean().default(false),
});
export type Format = z.infer<typeof Format>;

const Protocol = z.strictObject({
  analyses: Name,
  clears: Name,
  vetoes: Name,
  unblocks: Name,
  commits: Name,
  /** From each domain of dispute to the persona who rules on it. */
  "rules-on": z.record(Name, Name).refine((all) => Object.keys(all).length > 0, "must name a domain"),
  "stalls-after": z.int().min(2),
  "most-actions": z.int().min(1),
});
export type Protocol = z.infer<typeof Protocol>;

const Weights = z.strictObject({
  base: z.number().positive(),
  affinity: z.number(),
  share: z.number(),
  jitter: z.number().min(0),
});
export type Weights = z.infer<typeof Weights>;

const MemoryRules = z.strictObject({
  most: z.int().min(0),
  characters: z.int().min(1),
  "least-confidence": Hundredths,
  recall: z.strictObject({ relevant: z.int().min(0), recent: z.int().min(0) }),
});
export type MemoryRules = z.infer<typeof MemoryRules>;

const Condition = z
  .strictObject({
    measure: z.enum(["count", "share", "mean-confidence", "distinct-tags"]),
    /** The one type of memory that is measured. Without it, all are. */
    of: MemoryKind.optional(),
    over: z.number().optional(),
    under: z.number().optional(),
    "at-least": z.number().optional(),
  })
  .refine(
    (condition) => (condition.over ?? condition.under ?? condition["at-least"]) !== undefined,
    "must have over, under or at-least",
  );
export type Condition = z.infer<typeof Condition>;

const VoiceRules = z.strictObject({
  "least-memories": z.int().min(1),
  "most-modifiers": z.int().min(0),
  modifiers: z.record(Name, z.strictObject({ when: z.array(Condition).min(1), says: Words })),
});
export type VoiceRules = z.infer<typeof VoiceRules>;

const Band = z.strictObject({
  under: Hundredths.optional(),
  tone: Name,
  sometimes: z.strictObject({ tone: Name, chance: Fraction }).optional(),
});

const AffinityRules = z.strictObject({
  least: Hundredths,
  most: Hundredths,
  start: Hundredths,
  set: z.array(z.strictObject({ between: z.tuple([Name, Name]), start: Hundredths })),
  "most-drift": Hundredths,
  bands: z
    .array(Band)
    .refine(
      (bands) => bands.length > 0 && bands.at(-1)?.under === undefined,
      "must end in one with no under",
    ),
  tones: z.record(Name, Words),
});
export type AffinityRules = z.infer<typeof AffinityRules>;

const Parts = z.strictObject({
  ...EVERY_CAST,
  personas: z.array(Name).min(2),
  writer: Name,
  distiller: ModelChoice,
  /** How the bindings that accept a temperature begin. */
  "temperature-for": z.array(Words),
  protocol: Protocol,
  weights: Weights,
  formats: z.record(Name, Format),
  /** For each kind of written result, its headings, and what goes under each. */
  results: z.record(Name, z.record(Words, Words)),
  memory: MemoryRules,
  voice: VoiceRules,
  affinity: AffinityRules,
});
export type RoundtableCast = z.infer<typeof Parts>;

/** casts/roundtable.yml */
export const RoundtableCast = Parts.superRefine((cast, context) => {
  for (const [path, message] of faultsIn(cast)) context.addIssue({ code: "custom", path, message });
});

/** Whatever one part of the file names, another must have. */
function* faultsIn(cast: RoundtableCast): Generator<[path: string[], message: string]> {
  const { personas, protocol, affinity } = cast;
  const unknown = (path: string[], names: string[], known: string[], what: string): [string[], string][] =>
    names.filter((name) => !known.includes(name)).map((name) => [path, `${name} is not among the ${what}`]);
  const strangers = (path: string[], names: string[]): [string[], string][] =>
    unknown(path, names, personas, "personas");

  if (new Set(personas).size < personas.length) yield [["personas"], "must name each only once"];
  yield* strangers(["writer"], [cast.writer]);
  const { analyses, clears, vetoes, unblocks, commits } = protocol;
  const rulers = Object.values(protocol["rules-on"]);
  yield* strangers(["protocol"], [analyses, clears, vetoes, unblocks, commits, ...rulers]);
  for (const [name, { chair, needs, seats, result }] of Object.entries(cast.formats)) {
    const path = ["formats", name];
    yield* strangers(path, [chair, ...needs]);
    yield* unknown(path, result ? [result] : [], Object.keys(cast.results), "results");
    if (seats[1] > personas.length) yield [path, "has more seats than there are personas"];
    if (new Set([chair, ...needs]).size > seats[1]) yield [path, "needs more personas than it has seats"];
  }
  for (const [name, headings] of Object.entries(cast.results))
    if (Object.keys(headings).length === 0) yield [["results", name], "must have a heading"];
  for (const { between } of affinity.set) yield* strangers(["affinity", "set"], between);
  if ([affinity, ...affinity.set].some(({ start }) => start < affinity.least || start > affinity.most))
    yield [["affinity"], "must have every start between least and most"];
  const tones = affinity.bands.flatMap(({ tone, sometimes }) => [tone, sometimes?.tone ?? tone]);
  yield* unknown(["affinity", "bands"], [...new Set(tones)], Object.keys(affinity.tones), "tones");
}
