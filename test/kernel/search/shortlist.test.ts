import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { Sqlite } from "../../../src/base/external/sqlite.ts";
import { shortlist } from "../../../src/kernel/search/shortlist.ts";
import { WEIGHTS } from "../../../src/kernel/search/weights.ts";
import { WordsIndex } from "../../../src/kernel/search/words-index.ts";
import { WordsWriter } from "../../../src/kernel/search/words-writer.ts";
import { folder } from "../../base/git/scratch.ts";

test("a search kept to some works reads theirs in one round, however common its words are elsewhere", () => {
  const database = Sqlite.open(join(folder(), "index.sqlite"), 1);
  onTestFinished(() => database.close());
  const copies = Array.from({ length: 150 }, (_, number) => sha256(String(number)));
  const writer = new WordsWriter(database, "store");
  database.transaction(() => {
    writer.create();
    for (const copy of copies)
      writer.addUnderHash(copy, [{ start: 0, end: 5, section: "body", label: "", body: "mulch" }]);
    writer.flush();
  });
  const among = (ids) => {
    const index = new WordsIndex(database, "store", ids);
    const { keys, cut } = shortlist(index, [{ forms: ["mulch"], kind: "word" }], 5, WEIGHTS.store);
    return { found: index.idsAt(keys).sort(), cut };
  };

  expect(among(copies.slice(0, 3))).toEqual({ found: copies.slice(0, 3).sort(), cut: false });
  expect(among([])).toEqual({ found: [], cut: false });
  expect(among(undefined).cut).toBe(true);
});
