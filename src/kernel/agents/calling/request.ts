import { parsePointer } from "../../../base/core/pointer.ts";
import type { Completion } from "../../../base/providers/provider.ts";
import type { Sight } from "../../library/governance/roles.ts";
import type { RequestSection } from "../../record/call-manifest.ts";
import type { RecordFile } from "../../record/entry.ts";
import type { NewEvent } from "../../record/event.ts";
import type { Part } from "./cast.ts";
import type { Section } from "./context.ts";
import type { Failure } from "./failure.ts";

export interface Request {
  part: Part;
  prompt: { path: string; text: string };
  codec: string;
  context: Section[];
  edges?: string[];
  /** In a tool round, the call that this one extends. */
  parent?: MadeCall | null;
  /** Told of the whole text so far, as it streams in. */
  onText?: ((text: string) => void) | undefined;
}

export interface MadeCall {
  manifest: string;
  sections: RequestSection[];
  completion: Completion;
}

/** What calls leave for the record. Whoever made the `Caller` appends it. */
export interface CallRecords {
  events: NewEvent[];
  files: RecordFile[];
}

/**
 * The last line of defence: roles leave out what they may not see, and a context that holds it all the same is not sent.
 * `exchange` has the turns that are the exchange at hand.
 */
export function outOfSight({ part, context, edges = [] }: Request, exchange: Set<string>): Failure | null {
  const needed = new Set<Sight>(edges.length > 0 ? ["map"] : []);
  if (context.some(({ kind, pictures }) => kind === "tool-result" && pictures?.length))
    needed.add("holdings");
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
