import { z } from "zod";
import { ModelChoice, Name } from "./settings.ts";

/** `exchange` is the message and reply at hand; `transcript` is every other turn. */
export const Sight = z.enum(["exchange", "transcript", "holdings", "map"]);
export type Sight = z.infer<typeof Sight>;

const SHAPES = ["prose", "report", "rulings", "edges", "audit", "objections", "packet"] as const;
export type Shape = (typeof SHAPES)[number];

const FIELD_KINDS = ["text", "number", "yes-no", "list"] as const;

/** A form of the owner's own design: each field is of one kind, or is a choice among words. */
export const Form = z
  .record(Name, z.union([z.enum(FIELD_KINDS), z.array(z.string().min(1)).min(2)]))
  .refine((fields) => Object.keys(fields).length > 0);
export type Form = z.infer<typeof Form>;

export const Role = z.strictObject({
  for: z.string().min(1),
  /** It is the voice of the same name, and answers with that charter, memory and model. */
  individual: z.boolean().optional(),
  sees: z.array(Sight),
  answers: z.union(
    [z.enum(SHAPES), Form],
    `must be one of ${SHAPES.join(", ")}; or lines of \`field: kind\`, where a kind is ${FIELD_KINDS.join(", ")} or [two, or, more, choices]`,
  ),
  "most-words": z.int().min(1).optional(),
  /** There is no value here for approving, merging or granting, so no file can give an agent those powers. */
  may: z.array(z.enum(["propose", "annotate"])).default([]),
  /** Who plays it where no template says. */
  model: ModelChoice.optional(),
});
export type Role = z.infer<typeof Role>;

/** The roles that a turn is made of, and the shape in which code needs each to answer. */
const STANDING_ROLES: Record<string, Shape> = {
  performer: "prose",
  librarian: "report",
  verifier: "rulings",
  scribe: "edges",
  auditor: "audit",
};

/** roles.yml */
export const Roles = z.strictObject({ roles: z.record(Name, Role) }).superRefine(({ roles }, context) => {
  for (const [name, { individual, answers }] of Object.entries(roles)) {
    if (!individual || (answers === "prose" && name !== "performer")) continue;
    const message = "is only for a role that answers in prose, other than the performer";
    context.addIssue({ code: "custom", path: ["roles", name, "individual"], message });
  }
  for (const [name, shape] of Object.entries(STANDING_ROLES)) {
    if (roles[name]?.answers === shape) continue;
    context.addIssue(
      roles[name]
        ? { code: "custom", path: ["roles", name, "answers"], message: `must be ${shape}` }
        : { code: "custom", path: ["roles"], message: `must include the ${name}` },
    );
  }
});
export type Roles = z.infer<typeof Roles>;
