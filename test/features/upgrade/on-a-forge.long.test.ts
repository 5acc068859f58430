import { expect, test } from "vitest";
import { ALL_PASS, useScene } from "../../kernel/reconciler/scene.ts";
import { Cli } from "../../support/cli.ts";
import { type Changes, upgradeTo } from "./later.ts";

const scene = useScene();
const PROMPT = "prompts/librarian.md";
const LATER: Changes = {
  [PROMPT]: (text) => `${text}\nBe brief.\n`,
  "README.md": (text) => `${text}\nMore.\n`,
};

async function terminal(): Promise<Cli> {
  return new Cli(await scene.hosted.clone(), {
    GITHUB_SERVER_URL: scene.github.url,
    GH_TOKEN: scene.ada.token,
  });
}

test("an upgrade is a pull request, which the bot keeps true to her edits", async () => {
  const { repo, ada } = scene;
  await scene.attend();
  const cli = await terminal();
  const { url, merged } = await upgradeTo(cli, LATER, { merge: true });
  const pull = Number(url?.split("/").at(-1));
  expect([merged, repo.openPulls().map(({ number }) => number)]).toEqual([false, [pull]]);

  const hers = `${await repo.read("main", PROMPT)}\nBe thorough.\n`;
  await repo.push(ada, "main", { [PROMPT]: hers });
  await scene.attend();
  expect(repo.pull(pull).body).toMatch(/Be thorough[\s\S]*Be brief/);
  expect(scene.checksOn(repo.pull(pull))).toEqual(ALL_PASS);
  await repo.merge(ada, pull, "squash");
  await scene.attend();
  expect(await repo.read("main", PROMPT)).toBe(hers);
  expect(await repo.read("main", "README.md")).toMatch(/More\.\n$/);
  expect(await upgradeTo(await terminal(), LATER)).toMatchObject({ status: "current" });
});

test("an upgrade waits until GitHub runs this version", async () => {
  await scene.repo.push(scene.ada, "main", { ".github/carrel/dist/index.mjs": "// An older one.\n" });
  await scene.attend();
  await expect(upgradeTo(await terminal(), { "new.md": () => "New.\n" })).rejects.toThrow(
    "carrel github upgrade",
  );
});
