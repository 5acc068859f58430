import type { Sources } from "../../../kernel/agents/sources.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { quotationOf as withSpeaker } from "../../../kernel/proposals/display/quotation.ts";
import { type Block, quotationOf } from "../../offline/reply.ts";
import type { Line } from "./account.ts";

/** The answer with no model. What someone said is shown with her name, and is no claim of the reply's. */
export function accountByRules(view: LibraryView, account: Line[], sources: Sources): Block[] {
  return account.map((line) => {
    if ("text" in line) return { text: line.text, framing: true };
    return line.pointer.startsWith("doc:")
      ? quotationOf(view, line.pointer, sources)
      : { text: withSpeaker(view, line.pointer), framing: true };
  });
}
