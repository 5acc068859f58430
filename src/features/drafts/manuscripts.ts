import { CarrelError } from "../../base/core/errors.ts";
import { inMib, LIMITS } from "../../base/core/limits.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { hyphenated } from "../../base/core/words.ts";
import { isPersonalTurn } from "../../kernel/disclosure/personal.ts";
import { within } from "../../kernel/disclosure/personal-turns.ts";
import { turnsQuotedIn } from "../../kernel/disclosure/quoted-turns.ts";
import { textFor, turnText } from "../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import { describeBinding } from "../../kernel/library/governance/binding.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { withCitations } from "../conversation/display/citations.ts";
import type { Manuscript } from "./propose.ts";
import { referencesFor } from "./references.ts";

const NAME_CHARACTERS = 40;
const FRONT_MATTER = /^---\n[\s\S]*?\n---\n\s*/;

/** A turn is transcript, so it is always private. Its name holds none of its words: names reach commit messages. */
export function fromTurn({ state, main }: LibraryView, turn: Turn): Manuscript {
  const { id, actor, answer } = turn;
  if (isPersonalTurn({ state, main }, turn))
    throw new CarrelError(
      "not-allowed",
      "It is about a personal matter, and an artifact is filed in plain text.",
      "Paste a version without it under `/draft`.",
    );
  const from = pointerTo("turn", id);
  const citations = answer?.citations ?? [];
  const pointers = [...new Set(citations.flatMap((citation) => citation.pointers))];
  const cited = pointers.map(parsePointer).flatMap((pointer) => (pointer.kind === "turn" ? pointer.id : []));
  const words = Buffer.from(turnText(state, turn));
  const text = withCitations({ state, main, forge: null }, words, citations).trim();
  return {
    name: `turn-${id}`,
    kind: "draft",
    private: true,
    from,
    sources: {
      pointers: [from, ...pointers],
      edges: answer?.recalled ?? [],
      turns: [...new Set([id, ...cited])],
      artifacts: [],
    },
    provenance: answer
      ? `A reply by the ${actor.name} (${plain(describeBinding(answer.binding))}), turn ${id}${answer.truncated ? `, which was ${answer.stopped ? "stopped before its end" : "cut off"}` : ""}.`
      : `Said by ${plain(actor.name)}, turn ${id}.`,
    // An image is fetched as soon as the page is opened, from wherever a model chose.
    text: answer ? text.replace(/!(?=\[)/g, "&#33;").replace(/<(?=img\b)/gi, "&lt;") : text,
    references: referencesFor({ state, main }, pointers),
  };
}

export function fromPaste(view: LibraryView, turn: Turn, from: string): Manuscript {
  const { state } = view;
  const text = textFor("record", within(view, turn.conversation), from);
  const quoted = turnsQuotedIn(state, text);
  return {
    name: `text-${turn.id}`,
    kind: "draft",
    private: quoted.length > 0,
    from,
    sources: { pointers: [from], edges: [], turns: [...new Set([turn.id, ...quoted])], artifacts: [] },
    provenance: `A text handed in by ${plain(turn.actor.name)}.`,
    text,
    references: "",
  };
}

export function fromWork(view: LibraryView, { copy, work }: Source): Manuscript {
  const whole = textFor("record", view, pointerTo("doc", copy.id));
  const [head = ""] = FRONT_MATTER.exec(whole) ?? [];
  const text = whole.slice(head.length).trimEnd();
  const [start, length] = [Buffer.byteLength(head), Buffer.byteLength(text)];
  if (length > LIMITS.messageBytes) {
    throw new CarrelError(
      "over-limit",
      `That work's text is ${inMib(length)}, and a draft holds at most ${inMib(LIMITS.messageBytes)}.`,
      "Paste a part of it under `/draft`.",
    );
  }
  const from = pointerTo("doc", copy.id, { start, end: start + length });
  const quoted = turnsQuotedIn(view.state, text, [copy.id]);
  return {
    name: hyphenated([...hyphenated(work.title)].slice(0, NAME_CHARACTERS).join("")) || "work",
    kind: "draft",
    private: quoted.length > 0,
    from,
    sources: { pointers: [from], edges: [], turns: quoted, artifacts: [] },
    provenance: "The text of a work that the library holds.",
    text,
    references: referencesFor(view, [from]),
  };
}
