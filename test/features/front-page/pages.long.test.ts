import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { mergeNewest } from "../../kernel/proposals/pulls.ts";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { Cli } from "../../support/cli.ts";
import { LATENCY } from "../../support/sample-cast.ts";

const scene = useScene();
const page = async (path: string): Promise<string> => (await scene.repo.read("carrel-pages", path)) ?? "";
let thread = 0;

test("an upgrade gives a library on GitHub a home whose links lead somewhere", async () => {
  const { repo, github, ada } = scene;
  await scene.attend();
  expect(repo.tip("carrel-pages")).toBeFalsy();
  await new Cli(await scene.hosted.clone(), { GITHUB_SERVER_URL: github.url, GH_TOKEN: ada.token }).json(
    "upgrade",
  );
  await scene.attend();
  await mergeNewest(scene);

  const home = (await repo.read("main", "README.md")) ?? "";
  expect([...home.matchAll(/\]\(([^)]+)\)/g)].map(([, link = ""]) => link.replace(repo.webUrl, ""))).toEqual([
    ...["/issues/new/choose", "/upload/main/store/inbox", "/pulls", "/issues"],
    ...["/blob/carrel-pages/catalogue.md", "/blob/carrel-pages/map.md", "FORMAT.md"],
  ]);
  expect(await page("map.md")).toContain("The map is empty");
  const texts = [...(await page("catalogue.md")).matchAll(/\/blob\/main\/([^)]+)\)/g)].map(
    ([, path]) => path,
  );
  expect(texts.sort()).toEqual(await scene.files("main", "store/access"));
});

test("the map follows her merges and not her turns, and a bare /map gives an overview", async () => {
  const before = scene.repo.tip("carrel-pages");
  thread = await scene.open(`${LATENCY.question}\n\nVertigo goes with caffeine.`);
  await scene.say(thread, "Jam goes with scones.");
  expect(scene.repo.tip("carrel-pages")).toBe(before);
  await mergeNewest(scene);

  const overview =
    /3 edges between 5 concepts\. The most edges meet at caffeine \(2\)[\s\S]*```mermaid[\s\S]*caffeine causes sleep latency/;
  expect(await page("map.md")).toMatch(overview);
  expect(await page("map.md")).toMatch(/caffeine causes sleep latency.*From .*\/blob\/main\/store\/access\//);
  expect(await scene.say(thread, "/map")).toMatch(overview);

  const pushes = scene.github.pushes.length;
  await scene.attend({ cache: await scene.hosted.folder() });
  expect(
    scene.github.pushes.slice(pushes).filter((push) => JSON.stringify(push).includes("carrel-pages")),
  ).toEqual([]);
});

test("what is withheld or made personal leaves the pages, their history and the overview", async () => {
  const { repo } = scene;
  const jam = repo.commentsOn(thread).find(({ body }) => body === "Jam goes with scones.");
  await scene.say(thread, `/withhold ${repo.webUrl}/issues/${thread}#issuecomment-${jam?.id} It was private`);
  expect(await page("map.md")).not.toMatch(/scones/i);
  await scene.say(thread, "/personal vertigo @bob It is his own affair");
  const history = await repo.git.run(["log", "--patch", "carrel-pages"]);
  expect(history).toContain("The catalogue");
  expect(history).not.toMatch(/vertigo|scones/i);
  expect(await scene.say(await scene.open("Hello"), "/map")).not.toMatch(/vertigo|scones/i);
});

test("a clone that becomes the library's home does not take over pages that nothing would renew", async () => {
  const clone = await scene.hosted.clone();
  const git = (...args: string[]): string => execFileSync("git", args, { cwd: clone, encoding: "utf8" });
  const cli = new Cli(clone, { GITHUB_SERVER_URL: scene.github.url, GH_TOKEN: scene.ada.token });
  await cli.json("holdings");
  git("remote", "remove", "origin");
  await cli.json("holdings");
  expect(git("branch")).toContain("record");
  expect(git("branch")).not.toContain("carrel-pages");
});
