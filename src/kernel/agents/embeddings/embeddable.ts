import { sha256 } from "../../../base/core/hash.ts";
import { plainText } from "../../../base/core/plain-text.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import type { Sqlite } from "../../../base/external/sqlite.ts";
import { Table } from "../../../base/external/table.ts";
import { isPersonalText, personalNodes } from "../../disclosure/personal.ts";
import { Reading } from "../../disclosure/reading.ts";
import { textFor } from "../../disclosure/withdrawn.ts";
import { isInScope, type LibraryView } from "../../library/view.ts";
import { passagesOf } from "../../search/passages.ts";

/** A passage, and the hash of its words as they are sent. */
export interface Embeddable {
  pointer: string;
  hash: string;
}

type EmbeddableCopy = { id: string; name: string; passages: Embeddable[] };

/** What the service is sent of a passage: nothing hidden, and nothing at all of one that names a personal matter. */
export function wordsToSend(view: LibraryView, pointer: string): string {
  const words = plainText(Reading.at(view, pointer).text());
  return isPersonalText(view, words) ? "" : words;
}

/** The holdings in force, without their bibliographies. The index keeps the hashes, so that a copy is cut up once. */
export function* embeddableCopies(view: LibraryView, index: Sqlite): Generator<EmbeddableCopy> {
  const known = new Table<{ masking: string; passages: Embeddable[] }>(index, "embeddable");
  const masking = sha256(JSON.stringify(personalNodes(view)));
  for (const { id } of view.main.manifest.copies.all()) {
    const source = view.main.source(id);
    if (!source || view.main.isReplaced(id) || !isInScope(view, source.work)) continue;
    const passages = index.transaction(() => {
      // Made here, so that a library without embeddings has no such table, and a discarded index gets it again.
      index.run("CREATE TABLE IF NOT EXISTS embeddable (key TEXT PRIMARY KEY, row TEXT NOT NULL)");
      const row = known.get(id);
      if (row?.masking === masking) return row.passages;
      const cut = passagesIn(view, id);
      known.put(id, { masking, passages: cut });
      return cut;
    });
    yield { id, name: source.file.name, passages };
  }
}

function passagesIn(view: LibraryView, copy: string): Embeddable[] {
  return passagesOf(textFor("agent", view, pointerTo("doc", copy)))
    .filter(({ references }) => !references)
    .flatMap((span) => {
      const pointer = pointerTo("doc", copy, span);
      const words = wordsToSend(view, pointer);
      return words === "" ? [] : { pointer, hash: sha256(words) };
    });
}
