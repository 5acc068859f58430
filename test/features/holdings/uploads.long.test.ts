import { describe, expect, test } from "vitest";
import { mergeNewest, newestPull } from "../../kernel/proposals/pulls.ts";
import { ALL_PASS, useScene } from "../../kernel/reconciler/scene.ts";

describe("files that are uploaded to the inbox", () => {
  const scene = useScene();
  const inbox = (): Promise<string[]> => scene.files("main", "store/inbox");

  test("in a pull request, are shelved in it, so that one merge does it", async () => {
    const { repo, bob } = scene;
    await repo.push(bob, "upload", {
      "store/inbox/yaks.md": "# Yaks at altitude\n\nYaks thrive in thin air.\n",
      "store/inbox/empty.pdf": "",
    });
    const pull = repo.pull((await repo.openPull(bob, "upload", "Add files via upload")).number);
    await scene.attend();
    const { head } = pull.pull;
    await scene.attend({ cache: await scene.hosted.folder() });

    expect(pull.pull.head).toBe(head);
    expect(pull.body).toMatch(/1 file[\s\S]*empty\.pdf[\s\S]*Yaks at altitude/);
    expect(scene.checksOn(pull)).toEqual(ALL_PASS);
    await mergeNewest(scene);
    expect(await inbox()).toEqual(["store/inbox/README.md"]);
    expect(repo.openPulls().length).toBe(0);
    expect(await scene.say(pull.number, "/search yaks")).toContain("thin air");
  });

  test("a catalogue passes the checks, and so does a later one with an edited note", async () => {
    const { repo, bob } = scene;
    for (const depth of ["two", "three"]) {
      const bib = `@book{vale, title = {Peat}, author = {Vale, Nora}, annote = {The bog is ${depth} metres deep.}}`;
      await repo.push(bob, depth, { [`store/inbox/${depth}.bib`]: bib });
      const pull = repo.pull((await repo.openPull(bob, depth, "Add files via upload")).number);
      await scene.attend();
      expect(pull.body).toContain(depth === "two" ? "Without text" : "earlier wording");
      expect(scene.checksOn(pull)).toEqual(ALL_PASS);
      await mergeNewest(scene);
      expect(await inbox()).toEqual(["store/inbox/README.md"]);
    }
  });

  test("on approved main, get one proposal, which does not come back once she closes it", async () => {
    const { repo, ada } = scene;
    const yaks = "# Yaks at altitude\n\nYaks thrive in thin air.\n";
    await repo.push(ada, "main", {
      "store/inbox/eels.md": "# Eels\n\nEels cross oceans.\n",
      "store/inbox/yaks again.md": yaks,
    });
    await scene.attend();
    await scene.attend({ cache: await scene.hosted.folder() });
    expect(repo.openPulls().length).toBe(1);
    expect(scene.checksOn(newestPull(scene))).toEqual(ALL_PASS);
    await mergeNewest(scene);
    expect(await inbox()).toEqual(["store/inbox/README.md"]);

    await repo.push(ada, "main", { "store/inbox/newts.md": "# Newts\n\nNewts regrow limbs.\n" });
    await scene.attend();
    repo.close(ada, newestPull(scene).number);
    await scene.attend();
    await scene.attend({ cache: await scene.hosted.folder() });
    expect(repo.openPulls().length).toBe(0);
    await scene.expectSound();
  });
});
