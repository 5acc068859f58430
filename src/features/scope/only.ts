import { isDeepStrictEqual } from "node:util";
import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { describeWork } from "../../kernel/library/citation.ts";
import { describeKeptTo, emptyScope, resolveScope, scopeAt } from "../../kernel/library/scope.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { SlashCommand } from "../../kernel/operations/slash-command.ts";
import { listed } from "../../kernel/proposals/display/holdings-text.ts";
import type { Scope } from "../../kernel/record/events/conversation.ts";
import { scopeNamed } from "./named.ts";

const WORKS_LISTED = 30;
/** A list goes on to the next line after a comma or a semicolon. */
const FIRST_LINE = /^(?:.*[,;][ \t]*\r?\n)*.*/;
const UNANSWERED = "The words below it were recorded, and not answered. Send them again.";

export const only: SlashCommand = {
  name: "only",
  takes: "[TAG | WORK, WORK | off]",
  does: "keeps this conversation's replies and scores to some works, or shows which",
  run({ worker: { library }, conversation, turn, argument }) {
    if (!argument) return scopeText(library, scopeAt(conversation, turn.id));
    const [written = ""] = FIRST_LINE.exec(argument) ?? [];
    const rest = written.length < argument.length && UNANSWERED;
    try {
      const scope = scopeNamed(library, written.trim());
      return (draft) => {
        const change = { conversation: conversation.id, only: { turn: turn.id, scope } };
        const now = draft.state.conversations.get(conversation.id)?.scopes?.at(-1)?.scope ?? null;
        if (!isDeepStrictEqual(now, scope)) draft.add({ type: "conversation.changed", ...change });
        return paragraphs(scopeText(library, scope), rest);
      };
    } catch (error) {
      if (!(error instanceof CarrelError)) throw error;
      throw new CarrelError(error.code, error.message, `The scope is as it was.${rest ? ` ${rest}` : ""}`);
    }
  },
};

function scopeText(view: LibraryView, scope: Scope | null): string {
  if (!scope)
    return "This conversation draws on the whole library. `/only TAG` or `/only WORK, WORK` keeps it to some works.";
  const keptTo = resolveScope(view, scope);
  const works = view.main.manifest.works.among(keptTo.works).map((work) => view.main.corrected(work));
  const which = keptTo.tag === undefined ? "what you named" : plain(describeKeptTo(view, keptTo));
  return (
    emptyScope(keptTo)?.message ??
    paragraphs(
      `Replies and scores in this conversation keep to ${which}:`,
      listed(works.map((work) => plain(describeWork(work))).sort(), WORKS_LISTED),
      "`/only off` goes back to the whole library.",
    )
  );
}
