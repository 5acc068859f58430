import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import * as api from "../../../src/index.ts";
import { folder } from "../../base/git/scratch.ts";
import { Cli, fileOf } from "../../support/cli.ts";

const NOTE = "# Tea\n\nGreen tea contains theanine.\n";

describe("the programmatic API", () => {
  const cli = new Cli();
  let library: api.Library;

  beforeAll(async () => {
    library = await api.foundLibrary(cli.dir, { env: cli.env });
  });

  test("exports only what docs/reference/api.md promises", () => {
    expect(Object.keys(api).sort()).toEqual(["CarrelError", "foundLibrary", "openLibrary"]);
  });

  test("sees what the command line does, and finds what it finds", async () => {
    const { proposal } = await library.add([fileOf("tea.md", NOTE)]);
    expect(await library.proposals()).toMatchObject([{ number: proposal }]);
    expect(await library.search("theanine")).toEqual([]);

    await cli.json("merge", String(proposal));
    const hits = await library.search("theanine");
    expect(hits).toMatchObject([{ name: "tea.md" }]);
    expect(await cli.json("search", "theanine")).toEqual({ hits });
  });

  test("calls that are made together all count, and leave the library whole", async () => {
    const { proposal } = await library.add([fileOf("mate.md", "# Mate\n\nMate is brewed in a gourd.\n")]);
    const again = await api.openLibrary(join(cli.dir, "prompts"), { env: cli.env });
    const [one, other, decided] = await Promise.all([
      library.say("What is in green tea?"),
      again.say("What is in black tea?"),
      library.reject(proposal ?? 0, "It is off the subject"),
    ]);
    expect(one.conversation).not.toBe(other.conversation);
    expect(decided).toEqual({ number: proposal, decided: true, url: null });
    expect(await library.check()).toEqual({ ok: true, faults: [] });
    expect((await library.replay()).faults).toEqual([]);
  });

  test.each<[string, () => Promise<unknown>, api.ErrorCode]>([
    ["a folder that is no library", () => api.openLibrary(folder(), { env: cli.env }), "not-a-library"],
    ["no paths", () => library.add([]), "usage"],
    ["a limit of nothing", () => library.search("tea", { limit: 0 }), "usage"],
    ["a misspelt model", () => library.say("Hello", { model: "nobody:x" }), "usage"],
    ["no message", () => library.say(undefined as never), "usage"],
    ["a query that is not text", () => library.search(7 as never), "usage"],
    ["no claim", () => library.verify(null as never), "usage"],
    ["no pointer", () => library.show(undefined as never), "usage"],
    ["an empty claim", () => library.verify(" "), "bad-input"],
    ["a proposal that there is not", () => library.merge(99), "not-found"],
  ])("refuses %s, and records nothing", async (_, call, code) => {
    const before = cli.git("rev-parse", "record");
    await expect(call()).rejects.toMatchObject({ name: "CarrelError", code });
    expect(cli.git("rev-parse", "record")).toBe(before);
  });
});
