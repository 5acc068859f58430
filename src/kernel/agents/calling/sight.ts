import { parsePointer } from "../../../base/core/pointer.ts";
import type { Sight } from "../../library/governance/roles.ts";
import type { Failure } from "./failure.ts";
import type { Request } from "./request.ts";

/**
 * The last line of defence: roles leave out what they may not see, and a context that holds it all the same is not sent.
 * `exchange` has the turns that are the exchange at hand.
 */
export function outOfSight({ part, context, edges = [] }: Request, exchange: Set<string>): Failure | null {
  const needed = new Set<Sight>(edges.length > 0 ? ["map"] : []);
  for (const piece of context.flatMap((section) => section.pieces)) {
    if (typeof piece === "string" || !("pointer" in piece)) continue;
    const { kind, id } = parsePointer(piece.pointer);
    needed.add(kind === "doc" ? "holdings" : kind === "blob" || exchange.has(id) ? "exchange" : "transcript");
  }
  const unseen = [...needed].find((sight) => !part.sees.includes(sight));
  if (!unseen) return null;
  const message = `The ${part.role} needs the ${unseen} for this, and may not see it. To allow it, add ${unseen} to its \`sees\` in roles.yml and the template.`;
  return { cause: "barred", message };
}
