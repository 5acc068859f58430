import { z } from "zod";

/** Who did something. `id` outlives a change of name, such as `github:583231`; null where there is none. */
export const Actor = z.object({
  kind: z.enum(["person", "agent", "code"]),
  name: z.string(),
  id: z.string().nullable(),
});
export type Actor = z.infer<typeof Actor>;

export const CARREL: Actor = { kind: "code", name: "carrel", id: null };

export function agent(role: string): Actor {
  return { kind: "agent", name: role, id: null };
}

export function actorKey(actor: Actor): string {
  return actor.id ?? actor.name;
}

/** As in a commit's `Actor:` trailer. */
export function describeActor(actor: Actor): string {
  return `${actor.name} (${actor.id ?? actor.kind})`;
}
