import { paragraphs } from "../../../base/core/words.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { noteOf, SHARED, withoutToken } from "../../grants/token/token.ts";
import { memoryText } from "./memory.ts";
import { wholeMemoryOf } from "./whole-memory.ts";

/** What an individual brings to a conversation besides its charter: its memory, and where the token is. */
export function briefingOf(view: LibraryView, { role, contract, binding }: Part): Piece[] {
  if (!contract.individual) return [];
  const [passing] = view.state.voices.latestPassings(1);
  const note = passing && noteOf(view, passing);
  const token =
    withoutToken(view, role) ??
    paragraphs(
      `You hold the token, so you alone may work on the drafts under ${SHARED}/, as far as a grant allows.`,
      note && legible(`${passing.by.name} left you this note: ${note}`),
    );
  return [{ whole: memoryText(view, wholeMemoryOf(view, role), binding) }, `# The token\n\n${token}\n\n`];
}
