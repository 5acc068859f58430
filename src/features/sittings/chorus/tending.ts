import { z } from "zod";
import { agent } from "../../../base/core/actor.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { isPersonalText } from "../../../kernel/disclosure/personal.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Outcome } from "../engine/form.ts";
import { Page } from "../engine/page.ts";
import { isPresent, roleOf, type Seat, wordCount } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { memoryOf } from "../voices/memory.ts";
import { Evidence } from "./evidence.ts";
import { type GroveFile, groveFile, mayEnterGrove, TITLE_CHARACTERS } from "./grove.ts";
import { grow } from "./grove-filing.ts";
import { type Part, seatFor } from "./members.ts";
import { GroveKind } from "./record.ts";
import { planWalk, Walk } from "./walk.ts";

export const TENDERS: Part[] = ["scout", "precedent"];
const MOST_NOTES = 3;
const NOTE_WORDS = 150;

const Note = z.object({
  kind: GroveKind,
  title: z.string(),
  note: z.string(),
  sentences: z.array(z.int()).describe("The numbers of the sentences that it rests on. At least one."),
  links: z.array(z.int()).describe("The numbers of the grove's files that it takes up or bears on."),
});
type Note = z.infer<typeof Note>;

/** Two voices read what code has chosen, and leave notes in the grove. Nothing is shown to anyone. */
export async function tending(sitting: Sitting): Promise<Outcome> {
  const { view, opening } = sitting;
  const walk = await sitting.once("walk", Walk, () => planWalk(sitting));
  const evidence = new Evidence(view, walk.passages, (pointer) => mayEnterGrove(view, pointer));
  const files = walk.files.flatMap((number) => groveFile(view, number) ?? []);
  const material = [...requestOf(sitting), ...groveShown(files), "# The walk\n\n", ...evidence.pieces];
  const heard = await Promise.all(
    (walk.passages.length > 0 ? TENDERS : []).map((part) =>
      sitting.ask(`tend ${part}`, tenderFor(view, part), {
        prompt: "chorus-tend",
        shape: z.object({ notes: z.array(Note) }),
        bare: true,
        material,
        say: ({ notes }) => paragraphs(...notes.flatMap(({ title, note }) => [title, note])),
        check: ({ notes }) =>
          notes.length > MOST_NOTES
            ? `Leave at most ${MOST_NOTES} notes.`
            : (notes.flatMap((note) => faultIn(view, evidence, note) ?? [])[0] ?? null),
      }),
    ),
  );
  const left = heard
    .filter(isPresent)
    .flatMap(({ seat, answer }) => answer.notes.map((note) => ({ seat, ...note })))
    .filter(({ sentences }) => evidence.wereAllShown(sentences));

  const page = new Page(view).frame(
    `It read ${count(walk.passages.length, "passage")}, and left ${count(left.length, "note")} in grove/.`,
  );
  const absent = heard.filter((one) => !isPresent(one));
  for (const one of absent) page.byline(one);
  const turnsRead = walk.passages.map(parsePointer).flatMap(({ kind, id }) => (kind === "turn" ? id : []));
  return {
    result: null,
    files: { "walk.md": page },
    facts: { walked: walk.places, turnsRead, notes: left.length, absent: absent.length },
    draft(draft, { time }) {
      for (const { seat, kind, title, note, sentences, links } of left) {
        const words = { by: seat.name, kind, title: title.trim(), note: note.trim() };
        const sources = evidence.pointers(sentences);
        const linked = walk.files.filter((file) => links.includes(file));
        const filer = { draft, view, time, actor: agent(roleOf(seat)) };
        grow(filer, { sitting: opening.number, ...words, sources, links: linked });
      }
    },
  };
}

/** A voice is not shown a memory that names a personal matter, or the name could get into a note. */
function tenderFor(view: LibraryView, part: Part): Seat {
  const seat = seatFor(view, part);
  const memory = memoryOf(view, seat.id).flatMap(({ lines }) => lines);
  return isPersonalText(view, memory.join("\n")) ? { ...seat, remembers: false } : seat;
}

function requestOf({ view, opening: { topic } }: Sitting): Piece[] {
  if (!topic || !mayEnterGrove(view, topic)) return [];
  return ["# What she asks you to look out for\n\n", ...Reading.at(view, topic).quotations(), "\n\n"];
}

function groveShown(files: GroveFile[]): Piece[] {
  const lines = files.map(({ number, kind, title, text }) =>
    kind === "question"
      ? `- File ${number}, a question that she planted: ${text}\n`
      : `- File ${number}, a ${kind}: ${title}\n`,
  );
  return [{ whole: `# The grove\n\n${legible(lines.join("")) || "It is empty.\n"}\n` }];
}

function faultIn(
  view: LibraryView,
  evidence: Evidence,
  { kind, title, note, sentences }: Note,
): string | null {
  if (!title.trim() || title.length > TITLE_CHARACTERS || !note.trim() || wordCount(note) > NOTE_WORDS)
    return `A note has a title of 1 to ${TITLE_CHARACTERS} characters, and 1 to ${NOTE_WORDS} words.`;
  if (!evidence.wereAllShown(sentences))
    return "Each note must cite, by number, sentences that you were shown.";
  const places = new Set(evidence.pointers(sentences).map((pointer) => parsePointer(pointer).id));
  if (kind === "link" && places.size < 2) return "A link must cite two different works or turns.";
  return isPersonalText(view, `${title}\n${note}`)
    ? "A note names a private person or matter. Leave that note out."
    : null;
}
