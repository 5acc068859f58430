import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkLibrary } from "../../../src/features/custody/check.ts";
import { entryPath, turnPath } from "../../../src/kernel/record/paths.ts";
import { cloned, folder, herGit, land } from "../../base/git/scratch.ts";
import { RUNTIME } from "../../support/features.ts";
import { founded, HEADING, machine, opened, READER, say } from "../library/scratch.ts";
import { forgeEntry } from "./forgery.ts";

describe("the record", () => {
  test("keeps turns byte for byte, in git and in every index", async () => {
    const texts = [
      "a\r\nb\r",
      "trailing  \n\n",
      "cafe\u0301",
      "👩‍🔬",
      "\ufeffmark",
      "nul\0nul",
      "",
      "same",
      "same",
    ];
    const said = [...texts.map((text) => Buffer.from(text)), Buffer.from([0xff, 0xfe, 0x80])];
    const library = await founded();
    for (const bytes of said) await say(library, bytes);
    const clone = await opened((await cloned(library.repository, "-c", "core.autocrlf=true")).dir);
    for (const [place, bytes] of said.entries()) {
      const turn = `t${place + 1}`;
      const copies = [
        await clone.repository.read("origin/record", turnPath(turn)),
        library.state.texts.bytes(`turn:${turn}`),
        clone.state.texts.bytes(`turn:${turn}`),
      ];
      expect(copies.map((copy) => copy?.toString("hex"))).toEqual(Array(3).fill(bytes.toString("hex")));
    }
  });

  test("gains nothing from an empty draft, or from an event that a reader would refuse", async () => {
    const library = await founded();
    const tip = library.home.tip("record");
    await library.append(HEADING, () => {});
    const malformed = library.append(HEADING, (draft) => draft.add({ type: "turn.settled", turn: "first" }));
    await expect(malformed).rejects.toThrow();
    expect(herGit(library.repository.dir, "rev-parse", "record")).toBe(tip);
  });

  test("is read past an event of an unknown type", async () => {
    const library = await founded();
    const finding = { type: "finding.raised", kind: "test", about: "this", message: "Seen." };
    await forgeEntry(library.repository, { events: [{ type: "grove.tended", trees: 3 }, finding] });
    await library.refresh();
    expect(library.state.findings.all()).toMatchObject([{ message: "Seen." }]);
    expect(await say(library, "And on.")).toBe("t1");
  });

  test.each([
    ["a newer format", { format: 2, events: "of another shape" }, "newer-format", "Upgrade Carrel"],
    ["a broken chain", { previous: "0".repeat(64) }, "record-damaged", entryPath(2)],
  ])("is refused, and not added to, after %s", async (_, fields, code, words) => {
    const library = await founded();
    const { dir } = library.repository;
    const tip = await forgeEntry(library.repository, { fields });
    const refusal = { code, message: expect.stringContaining(words) };
    await expect(opened(dir)).rejects.toMatchObject(refusal);
    await expect(say(library, "Hello")).rejects.toMatchObject(refusal);
    expect(herGit(dir, "rev-parse", "record")).toBe(tip);
  });

  test("notes an intruding commit, keeps the words as they were said, and goes on", async () => {
    const library = await founded();
    await say(library, "As said");
    const commit = await land(library.repository, "record", { [turnPath("t1")]: "Altered" });
    const fresh = await opened(library.repository.dir);
    expect(fresh.state.intrusions.all()).toEqual([{ commit, paths: [turnPath("t1")] }]);
    expect(fresh.state.texts.text("turn:t1")).toBe("As said");
    expect(await say(fresh, "Later")).toBe("t2");
  });
});

describe("a lost race", () => {
  test("is decided again on the new state", async () => {
    const winner = await founded();
    const loser = await opened(winner.repository.dir);
    await say(winner, "First");
    const numbers: string[] = [];
    await loser.append(HEADING, (draft) => {
      numbers.push(draft.turn({ conversation: "c1", kind: "aside", actor: READER, text: "Second" }));
    });
    expect(numbers).toEqual(["t1", "t2"]);
    expect(["t1", "t2"].map((turn) => loser.state.texts.text(`turn:${turn}`))).toEqual(["First", "Second"]);
  });

  test("loses no turn and repeats no number, among clones and writers that share an index", async () => {
    const [dir, shared] = [folder(), machine()];
    const home = await founded(dir, shared);
    const writers = [
      home,
      home,
      await opened(dir, shared),
      await opened((await cloned(home.repository)).dir),
    ];
    const turns = await Promise.all(
      writers.map(async (writer, place) => [await say(writer, `${place}a`), await say(writer, `${place}b`)]),
    );
    await home.refresh();
    const texts = turns.flat().map((turn) => home.state.texts.text(`turn:${turn}`));
    expect(texts).toEqual(["0a", "0b", "1a", "1b", "2a", "2b", "3a", "3b"]);
    expect(await checkLibrary(dir, RUNTIME)).toEqual({ ok: true, faults: [] });
  });
});

describe("the index", () => {
  test("can be deleted while the library is open", async () => {
    const on = machine();
    const library = await founded(folder(), on);
    await say(library, "Before");
    rmSync(on.env.CARREL_HOME ?? "", { recursive: true });
    expect(await say(library, "After")).toBe("t2");
    expect(library.state.texts.text("turn:t1")).toBe("Before");
    expect(library.main.rules.settings().format).toBe(1);
  });

  test("is built again when it was made from another history", async () => {
    const [dir, on] = [folder(), machine()];
    const former = await founded(dir, on);
    await say(former, "In the former library");
    await former.close();
    rmSync(dir, { recursive: true });
    const library = await founded(dir, on);
    expect(library.state.turns.all()).toEqual([]);
    expect(await say(library, "In the new one")).toBe("t1");
  });
});
