import type { Actor } from "../../../base/core/actor.ts";
import { plain, quote } from "../../../base/core/markdown-text.ts";
import { numberShards, padded } from "../../../base/core/shards.ts";
import { bullets, paragraphs } from "../../../base/core/words.ts";
import { quotedText } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { EventOf } from "../../../kernel/record/event.ts";
import { type GroveFile, groveMarkdown } from "./grove.ts";
import { ChorusTables } from "./record.ts";

type Growth = Omit<EventOf<"grove.grown">, "type" | "file" | "path">;

interface Filer {
  draft: Drafting;
  view: LibraryView;
  actor: Actor;
  time: string;
}

/** The state does not hold an entry's events until it is appended, and one entry may touch several files. */
const DRAFTED = new WeakMap<Drafting, { added: number; pruned: Set<number> }>();

export function plant(filer: Filer, question: string): number {
  const { draft, view, actor } = filer;
  const text = quotedText(view, question);
  const filed = addFile(filer, { kind: "question", by: actor.name, title: "", text, sources: [], links: [] });
  draft.add({ type: "grove.planted", ...filed, question, actor });
  return filed.file;
}

export function grow(filer: Filer, growth: Growth): void {
  const filed = addFile(filer, { ...growth, text: growth.note });
  filer.draft.add({ type: "grove.grown", ...filed, ...growth, actor: filer.actor });
}

/** The file stays, and a tombstone beside it says why it counts no more. False when it has one already. */
export function prune({ draft, actor, time }: Filer, file: number, reason: string): boolean {
  const row = draft.state.of(ChorusTables).grove.get(file);
  const { pruned } = draftedIn(draft);
  if (!row || row.pruned || pruned.has(file)) return false;
  pruned.add(file);
  const path = row.path.replace(/\.md$/, ".tombstone.md");
  const text = paragraphs(`Pruned by ${plain(actor.name)} on ${time.slice(0, 10)}.`, quote(reason));
  draft.add({ type: "grove.pruned", file, path, reason, actor });
  draft.attach({ path, content: Buffer.from(`${text}\n`) });
  return true;
}

/** A path holds none of the file's words, which may later be withheld. */
function addFile(
  { draft, view, time }: Filer,
  contents: Omit<GroveFile, "number" | "path" | "date">,
): { file: number; path: string } {
  const number = draft.state.of(ChorusTables).grove.size() + ++draftedIn(draft).added;
  const date = time.slice(0, 10);
  const path = `grove/${numberShards(number)}/${padded(number)}-${date}-${contents.kind}.md`;
  const pointers = bullets(contents.sources);
  const text = paragraphs(groveMarkdown(view, { ...contents, number, path, date }), pointers);
  draft.attach({ path, content: Buffer.from(`${text}\n`) });
  return { file: number, path };
}

function draftedIn(draft: Drafting) {
  const drafted = DRAFTED.get(draft) ?? { added: 0, pruned: new Set<number>() };
  DRAFTED.set(draft, drafted);
  return drafted;
}
