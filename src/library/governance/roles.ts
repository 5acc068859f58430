import { z } from "zod";
import { Name } from "./settings.ts";

/** `exchange` is the message and reply at hand; `transcript` is every other turn. */
export const Sight = z.enum(["exchange", "transcript", "holdings", "map"]);
export type Sight = z.infer<typeof Sight>;

export const Role = z.strictObject({
  for: z.string().min(1),
  sees: z.array(Sight),
  answers: z.enum(["prose", "report", "rulings", "edges", "audit"]),
  /** There is no value here for approving, merging or granting, so no file can give an agent those powers. */
  may: z.array(z.enum(["propose", "annotate"])).default([]),
});
export type Role = z.infer<typeof Role>;

/** The roles that a turn is made of, and the shape in which code needs each to answer. */
const STANDING_ROLES: Record<string, Role["answers"]> = {
  performer: "prose",
  librarian: "report",
  verifier: "rulings",
  scribe: "edges",
  auditor: "audit",
};

/** roles.yml */
export const Roles = z.strictObject({ roles: z.record(Name, Role) }).superRefine(({ roles }, context) => {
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
