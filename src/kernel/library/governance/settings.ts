import { z } from "zod";
import { ModelName } from "./binding.ts";
import { Money } from "./money.ts";

export const Name = z
  .string()
  .regex(/^[a-z][a-z0-9]*(-[a-z0-9]+)*$/, "must be lower-case words joined by hyphens");

/** A short name from carrel.yml, `provider:model`, or `offline`. */
export const ModelChoice = z.union(
  [Name, ModelName],
  "must be a name from carrel.yml, offline, or PROVIDER:NAME",
);

const TokenCap = z.int().min(0);

const EmbeddingSettings = z.strictObject({
  model: ModelName.refine(
    (name) => /^(openai|compatible):/.test(name),
    "must be openai:NAME or compatible:NAME",
  ),
  /** The least cosine similarity at which a passage is found by meaning. Each model has its own scale, so there is no default. */
  floor: z.number("must be a number above 0 and at most 1, such as 0.4").gt(0).max(1),
  /** How long one turn or one search waits for the service in all. It leaves a reply at least half its time. */
  "wait-seconds": z.number().positive().max(300).default(60),
});
export type EmbeddingSettings = z.infer<typeof EmbeddingSettings>;

/** carrel.yml */
export const Settings = z.strictObject({
  format: z.int().min(1),
  /** The template of a conversation that names none. */
  template: Name.default("default"),
  /** Whether Carrel records and answers in a repository that anyone can read. */
  "allow-public": z.boolean().default(false),
  /** Whether a change to the rules needs a second administrator's approval. */
  "two-person": z.boolean().default(false),
  /** Whether Carrel may ask outside catalogues about works, and download those that a person names. */
  "look-ups": z.boolean().default(false),
  /** Unpaywall answers only those who give one. No other service is sent it. */
  "unpaywall-email": z.email("must be your e-mail address").optional(),
  /** Tokens, in and out together. `person` is for each person, each day, and `reading` for each seat of a sitting. */
  budgets: z.strictObject({
    turn: TokenCap,
    sitting: TokenCap,
    reading: TokenCap.default(60_000),
    person: TokenCap,
    day: TokenCap,
  }),
  money: Money.optional(),
  /** Whether one issue on the forge shows the findings and the waiting proposals. */
  dashboard: z.boolean().default(true),
  /** A notice is given when so many findings come within so many replies. */
  burst: z.strictObject({ findings: z.int().min(1), turns: z.int().min(1) }).optional(),
  upkeep: z
    .strictObject({
      /** Days from one scheduled crawl to the next. */
      "crawl-days": z.int().min(1).max(366).default(1),
      /** So many scheduled crawls in a row hash every file. */
      "crawl-cycle": z.int().min(1).max(366).default(30),
    })
    .prefault({}),
  /** Short names for templates to use. Each lists models in order of choice: the first that has a key is taken. */
  models: z.record(Name, z.array(ModelName).min(1)),
  embeddings: EmbeddingSettings.optional(),
  compatible: z
    .strictObject({
      /** Some local servers cut a longer prompt without a word, so Carrel refuses to send one. */
      "context-tokens": z.int().min(1024).default(16384),
      schemas: z.boolean().default(true),
      /** Whether its models can be shown a page. */
      pictures: z.boolean().default(false),
    })
    .prefault({}),
});
export type Settings = z.infer<typeof Settings>;
