import { z } from "zod";
import { Sight } from "./roles.ts";
import { ModelChoice, Name } from "./settings.ts";

export const Seat = z.strictObject({
  model: ModelChoice,
  /** A variant of the role's prompt: `terse` reads prompts/<role>.terse.md. */
  prompt: Name.optional(),
  effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
  temperature: z.number().min(0).max(2).optional(),
  "output-tokens": z.int().min(256).optional(),
  /** For a watcher: it runs after every Nth reply. */
  every: z.int().min(1).default(1),
  /** Narrows what roles.yml lets the role see. It cannot widen it. */
  sees: z.array(Sight).optional(),
  /** The role waits until an administrator has granted these. Wanting gives it nothing. */
  wants: z.array(z.enum(["write", "execute"])).default([]),
});
export type Seat = z.infer<typeof Seat>;

export const CodecId = z.enum(["turn/v1", "turn/v2"]);
export type CodecId = z.infer<typeof CodecId>;

/** templates/<name>.yml. A role that it does not seat speaks only when it is addressed. */
export const Template = z.strictObject({
  version: z.int().min(1),
  for: z.string().min(1),
  roles: z.record(Name, Seat).refine((roles) => "performer" in roles, "must include the performer"),
  /** Roles that only remark on each exchange. */
  gallery: z.record(Name, Seat).default({}),
  /** The verifier comments on a reply that scores below this. */
  threshold: z.int().min(0).max(100).default(70),
  /** How many of the latest turns the performer is shown word for word. */
  "recent-turns": z.int().min(0).max(200).default(12),
  /** How the performer's context is chosen from the map. */
  codec: CodecId.default("turn/v2"),
});
export type Template = z.infer<typeof Template>;
