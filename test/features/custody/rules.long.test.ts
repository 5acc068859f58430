import { beforeAll, describe, expect, test } from "vitest";
import { Repository } from "../../../src/base/git/repository.ts";
import { checkLibrary } from "../../../src/features/custody/check.ts";
import { RULES } from "../../../src/features/custody/faults.ts";
import { replayLibrary } from "../../../src/features/custody/replay.ts";
import { closedLater } from "../../base/git/scratch.ts";
import { copyOf } from "../../kernel/library/scratch.ts";
import { RUNTIME } from "../../support/features.ts";
import { BROKEN_EXAMPLES } from "./broken-examples.ts";
import { soundLibrary } from "./sound-library.ts";

const FOUND_BY_REPLAY = ["call-part", "call-hash"];

let sound: string;
beforeAll(async () => {
  sound = await soundLibrary();
});

describe("the rules of custody", () => {
  test("the library that the examples break is sound", async () => {
    expect(await checkLibrary(sound, RUNTIME)).toEqual({ ok: true, faults: [] });
    expect(await replayLibrary(sound, RUNTIME)).toEqual({ calls: 2, matched: 2, faults: [] });
  });

  test("no rule lacks a broken example", () => {
    expect(Object.keys(BROKEN_EXAMPLES).sort()).toEqual(Object.keys(RULES).sort());
  });

  test.each(Object.entries(BROKEN_EXAMPLES))("%s", async (rule, breakage) => {
    const library = closedLater(await Repository.open(copyOf(sound)));
    const where = await breakage(library);
    const { faults } = await (FOUND_BY_REPLAY.includes(rule) ? replayLibrary : checkLibrary)(
      library.dir,
      RUNTIME,
    );
    expect(faults).toContainEqual(expect.objectContaining({ rule, where }));
  });
});
