import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { checkLibrary } from "../../../src/features/custody/check.ts";
import { nodePath } from "../../../src/kernel/map/node.ts";
import { renderEdge } from "../../../src/kernel/map/renderers/v2.ts";
import { folder, herGit, land } from "../../base/git/scratch.ts";
import { COPY, EDGE, EDGE_FILE, soundLibrary } from "../../features/custody/sound-library.ts";
import { RUNTIME } from "../../support/features.ts";
import { LEGEND } from "../map/legend.ts";
import { copyOf, founded, opened } from "./scratch.ts";

describe("founding", () => {
  test("leaves main checked out and clean, and a record that passes check", async () => {
    const { dir } = (await founded()).repository;
    expect(herGit(dir, "status", "--short", "--branch")).toBe("## main");
    expect(readdirSync(dir)).toEqual(expect.arrayContaining(["README.md", "carrel.yml", ".gitattributes"]));
    expect(await checkLibrary(dir, RUNTIME)).toEqual({ ok: true, faults: [] });
    await expect(founded(dir)).rejects.toThrow("is a library already");
  });

  test("changes nothing in a folder that holds her files, and that folder is no library", async () => {
    const dir = folder();
    writeFileSync(join(dir, "thesis.md"), "Mine");
    await expect(founded(dir)).rejects.toThrow("is not empty");
    await expect(opened(dir)).rejects.toMatchObject({ code: "not-a-library" });
    expect(readdirSync(dir)).toEqual(["thesis.md"]);
  });
});

describe("main", () => {
  let sound: string;
  beforeAll(async () => {
    sound = await soundLibrary();
  });

  test("puts on the map only what the record proposed, and takes off what is reverted", async () => {
    const library = await opened(copyOf(sound));
    const byHand = renderEdge(
      { ...EDGE, seq: "000002", tuple: { ...EDGE.tuple, operator: "related" } },
      LEGEND,
    );
    await land(library.repository, "main", { [byHand.path]: byHand.body });
    await library.refresh();
    expect(library.main.map.all()).toMatchObject([EDGE]);
    await land(library.repository, "main", { [EDGE_FILE.path]: null });
    await library.refresh();
    expect(library.main.map.all()).toEqual([]);
  });

  test("does not hold an access copy that differs from its hash", async () => {
    const library = await opened(copyOf(sound));
    expect(library.main.source(COPY.id)?.work.title).toBe("A note");
    await land(library.repository, "main", { [COPY.path]: "Other words" });
    expect((await opened(library.repository.dir)).main.source(COPY.id)).toBeNull();
  });

  test.each([
    ["access copy", COPY.path],
    ["node", nodePath(EDGE.tuple.subject)],
  ])(
    "an edge leaves the map with its %s and returns with it, in an old index as in a new",
    async (_, path) => {
      const library = await opened(copyOf(sound));
      const original = String(await library.repository.read(library.main.commit, path));
      for (const [content, edges] of [
        [null, []],
        [original, [EDGE]],
      ] as const) {
        await land(library.repository, "main", { [path]: content });
        await library.refresh();
        expect(library.main.map.all()).toMatchObject([...edges]);
        expect((await opened(library.repository.dir)).main.map.all()).toEqual(library.main.map.all());
      }
    },
  );
});
