import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { doctor } from "../../../src/features/hosting/doctor/doctor.ts";
import { runtimeOn } from "../../../src/features.ts";
import { folder } from "../../base/git/scratch.ts";
import { eventually } from "../../surfaces/programs.ts";
import { git, Library, startWorld, type World } from "./library.ts";

let world: World;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world?.stop());

const refusal = (words: string): Record<string, unknown> => ({
  error: { message: expect.stringContaining(words) },
});

describe("carrel gitea setup", () => {
  test("does what its dry run says, and when repeated mends only what is amiss", async () => {
    const library = await Library.found(world, "library");
    const { changes } = await library.setUp(["--dry-run"]);
    expect((await world.ada.attempt("GET", library.api)).status).toBe(404);
    expect(await git(library.folder, "remote")).toBe("");

    expect(await library.setUp()).toMatchObject({ changes });
    expect(await library.read("")).toMatchObject({
      private: true,
      default_branch: "main",
      has_actions: false,
    });
    // Gitea lists a pushed branch only once its queue has come to it.
    await eventually(async () =>
      expect(
        await Promise.all(["main", "record"].map((name) => library.read(`/branches/${name}`))),
      ).toMatchObject([{ protected: true }, { protected: true }]),
    );
    expect(await library.read("/labels")).toContainEqual(
      expect.objectContaining({ name: "template:default" }),
    );
    expect(await git(library.folder, "config", "--list", "--local")).not.toContain(world.ada.token);

    const renewal = expect.stringContaining("Renew the webhook");
    expect((await library.setUp()).changes).toEqual([renewal]);
    await world.ada.ask("PATCH", `${library.api}/branch_protections/main`, { enable_merge_whitelist: false });
    const machine = { env: { GITEA_TOKEN: world.ada.token, CARREL_HOME: folder() }, now: () => new Date() };
    const faults = (await doctor(library.folder, runtimeOn(machine))).checks.filter(
      ({ status }) => status === "fault",
    );
    expect(faults).toMatchObject([{ check: "protection", message: expect.stringContaining("of main") }]);
    expect((await library.setUp()).changes).toEqual([expect.stringContaining("Protect main"), renewal]);
    expect(await library.read("/branch_protections/main")).toMatchObject({ enable_merge_whitelist: true });
    expect(await library.read("/hooks")).toHaveLength(1);
  });

  test("adopts an empty repository, but not while it is public", async () => {
    const library = await Library.found(world, "adopted");
    await world.ada.ask("POST", "/user/repos", { name: "adopted", default_branch: "trunk" });
    expect(await library.setUp()).toMatchObject(refusal("is public"));
    await world.ada.ask("PATCH", library.api, { private: true });
    expect(await library.setUp()).toMatchObject({ url: library.url });
    await eventually(async () => expect(await library.read("")).toMatchObject({ default_branch: "main" }));
    const token = { GITEA_TOKEN: world.ada.token };
    expect(await library.carrel(library.folder, ["proposals"], token)).toEqual({ proposals: [] });
  });

  test("leaves other work alone, and refuses the wrong accounts", async () => {
    const library = await Library.found(world, "taken");
    await world.ada.ask("POST", "/user/repos", { name: "taken", private: true, auto_init: true });
    expect(await library.setUp()).toMatchObject(refusal("not from this library"));
    expect(await library.setUp([], world.bob)).toMatchObject(refusal("belongs to bob"));
    expect(await library.setUp(["--bot", "nobody"])).toMatchObject(refusal("no account named nobody"));
    expect(await library.setUp(["--bot", "ada"])).toMatchObject(refusal("who could merge"));
    expect(await library.read("/collaborators")).toEqual([]);
    expect(await library.read("/hooks")).toEqual([]);
  });
});

describe("carrel serve --gitea", () => {
  test("will not start with a token that could merge, one that cannot write, or a false one", async () => {
    const library = await Library.hosted(world, "served");
    for (const [as, words] of [
      [world.ada, "who administers ada/served"],
      [world.eve, "that eve may write to"],
      [{ ...world.bot, token: "0".repeat(40) }, "does not accept Carrel's token"],
    ] as const) {
      const server = library.launchServer(as);
      expect(await server.exit).not.toBe(0);
      expect(server.output()).toContain(words);
    }
  });
});
