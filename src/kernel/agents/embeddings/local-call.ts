import { Reading } from "../../disclosure/reading.ts";
import { OFFLINE } from "../../library/governance/binding.ts";
import type { LibraryView } from "../../library/view.ts";
import { EMBEDDER } from "../../record/events/agents.ts";
import type { LocalCall } from "../../search/embeddings/meaning.ts";
import type { Caller } from "../calling/caller.ts";
import type { Part } from "../calling/cast.ts";

/** Gives what local models did for a search a manifest, like any call. The search has no seat, so it borrows one. */
export function recordLocalCall(view: LibraryView, caller: Caller, seated: Part, call: LocalCall): void {
  const { models, query, read, found } = call;
  const part: Part = {
    ...seated,
    role: EMBEDDER,
    binding: OFFLINE,
    seat: { ...seated.seat, wants: [] },
    sees: ["exchange", "holdings", "transcript"],
  };
  const pieces = [query, ...read.flatMap((pointer) => ["\n\n", ...Reading.at(view, pointer).quotations()])];
  const codec = query ? "search/v1" : "embedding/v1";
  caller.offline(
    { part, prompt: { path: "", text: "" }, codec, context: [{ kind: "user", pieces }] },
    { found },
    models,
  );
}
