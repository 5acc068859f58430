import { afterEach, beforeAll, expect, test } from "vitest";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { cataloguedLibrary, workPages } from "../../support/catalogue.ts";
import { Cli } from "../../support/cli.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const scene = useScene();
let library: Cli;
let pages: Record<string, string>;
let bench: Bench;

beforeAll(async () => {
  library = await cataloguedLibrary();
  pages = await workPages(library);
});
afterEach(() => bench.close());

async function open(): Promise<Cli> {
  const cli = library.fork();
  cli.time = library.time;
  bench = await benchFor(cli);
  return cli;
}

/** The keys of the works that are listed, in order. The one that has none is "cafe". */
async function listed(query: string): Promise<string> {
  const addresses = [...(await bench.page(`/holdings?${query}`)).matchAll(/<td><a href="([^"]+)"/g)];
  const keyOf = (address?: string) => Object.keys(pages).find((key) => pages[key] === address) ?? "note";
  return addresses.map(([, address]) => keyOf(address).replace(/.*-.*/, "cafe")).join(" ");
}

/** Posts twice at once, and then again. Each must succeed, and together they must open one proposal. */
async function thrice(cli: Cli, path: string, fields: Record<string, string>): Promise<string> {
  const before = cli.events("proposal.opened").length;
  const answers = [
    ...(await Promise.all([1, 2].map(() => bench.post(path, fields)))),
    await bench.post(path, fields),
  ];
  const texts = await Promise.all(answers.map((answer) => answer.text()));
  expect(
    answers.map(({ status }) => status),
    texts[0],
  ).toEqual([200, 200, 200]);
  expect(cli.events("proposal.opened").length - before).toBe(1);
  return texts[2] ?? "";
}

test("the catalogue sorts both ways, and its filters combine", async () => {
  await open();
  const expected = {
    "sort=author": "edited eboue mulch orsted vandyke anon cafe",
    "sort=author&order=desc": "vandyke orsted mulch eboue edited anon cafe",
    "sort=year": "orsted mulch edited anon eboue vandyke cafe",
    "sort=year&order=asc": "eboue edited anon mulch orsted vandyke cafe",
    "sort=title": "anon vandyke orsted edited mulch cafe eboue",
    "sort=title&order=desc": "eboue cafe mulch edited orsted vandyke anon",
    "": "cafe edited eboue mulch orsted vandyke anon",
    "sort=added&order=asc": "edited eboue mulch orsted vandyke anon cafe",
    "sort=nonsense&kind=book": "edited eboue",
    "since=2005&until=2019&sort=title": "anon edited mulch",
    "tag=SOIL&sort=year": "mulch eboue",
    "tag=soil&flag=without-text": "eboue",
    "flag=reading": "cafe",
    "words=orsted+etud": "orsted",
    "words=art": "",
    "kind=note&sort=title": "note cafe",
  };
  for (const [query, keys] of Object.entries(expected)) expect(await listed(query), query).toBe(keys);
  const dated = await bench.page("/holdings?since=2005&tag=&sort=title");
  expect(dated).toContain("4 of 7 works match");
  expect(dated).toContain("2 more have no year");
  expect(dated).toContain("/holdings?since=2005&amp;sort=title&amp;order=desc");
  expect(await bench.page("/holdings?tag=soil")).toMatch(/href="\/\?only=soil"/i);
  expect(await bench.page("/holdings?since=2020&until=2001")).toMatch(
    /name="until"[^>]*aria-invalid.*comes before/s,
  );
  expect(await bench.page("/holdings/shelves")).toMatch(/000 books<\/a> <span class="meta">2 works/);
  expect((await bench.get("/works/0000")).status).toBe(404);
});

test("paging keeps the filters and the order, and an export has every page", async () => {
  const cli = await open();
  await bench.page("/holdings");
  const entries = Array.from(
    { length: 60 },
    (_, n) => `@book{b${n}, title={Ledger ${n}}, author={Reed, A}, year=${1900 + n}}`,
  );
  await cli.add({ "more.bib": entries.join("\n") }, "--merge");
  const first = await bench.page("/holdings?words=ledger&sort=title&order=desc");
  expect(first).toContain("50 of 60 matches (1 to 50)");
  const second = await bench.page(
    /href="([^"]+)" rel="next"/.exec(first)?.[1]?.replaceAll("&amp;", "&") ?? "",
  );
  expect(second.match(/(?<=>Ledger )\d+/g)?.join("")).toBe("9876543210");
  expect(JSON.parse(await bench.page("/holdings/export?format=csl-json&words=ledger&skip=50"))).toHaveLength(
    60,
  );
});

test("an export is what the command line gives, and RIS reads back", async () => {
  const cli = await open();
  for (const format of ["bibtex", "ris", "csl-json"])
    expect(await bench.page(`/holdings/export?format=${format}&tag=soil&sort=author`)).toBe(
      await cli.text("export", format, "--tag", "soil"),
    );
  expect(await bench.page("/holdings/export?format=bibtex")).not.toContain("Weak on clay");
  const other = await Cli.holding();
  await other.add(
    { "back.ris": await bench.page(`/holdings/export?format=ris&notes=on&work=${pages.mulch?.slice(7)}`) },
    "--merge",
  );
  expect(await other.json("export", "csl-json", "--notes")).toMatchObject([
    {
      id: "mulch",
      type: "article-journal",
      title: "The mulch trials",
      author: [{ family: "van Gogh", given: "Ada" }, { literal: "Open Shore" }],
      issued: { "date-parts": [[2019]] },
      "container-title": "Soil",
      page: "4-19",
      DOI: "10.5555/mulch",
      annote: "Weak on clay.",
    },
  ]);
});

test("a search counts every passage, and its pages give each once", async () => {
  await open();
  const pointers: string[] = [];
  let page = await bench.page("/holdings?q=shade");
  const total = Number(/20 of (\d+) passages/.exec(page)?.[1]);
  for (let skip = 20; page.includes("<figure"); skip += 20) {
    expect(page).toContain(`of ${total} passages`);
    pointers.push(...(page.match(/\/passage\?at=[^"]+/g) ?? []));
    page = await bench.page(`/holdings?q=shade&skip=${skip}`);
  }
  const all = await library.json<{ hits: { pointer: string }[] }>(
    "search",
    "shade",
    "--in",
    "store",
    "--limit",
    "1000",
  );
  expect(total).toBeGreaterThan(120);
  expect(pointers.sort()).toEqual(
    all.hits.map(({ pointer }) => `/passage?at=${encodeURIComponent(pointer)}`).sort(),
  );
  expect(pointers).toHaveLength(total);
  const kept = await bench.page("/holdings?q=shade&tag=soil");
  expect(kept).toContain("1 of 1 passages");
  expect(kept).toContain(`href="${pages.mulch}"`);
  expect(await bench.page("/holdings?q=shade&tag=none")).toContain("Nothing was found");
  await bench.post(`${pages.orsted}/retract`, { reason: "Invented" });
  expect(await bench.page("/holdings?q=shade")).toContain("1 of 1 passages");
});

test("a correction of several fields is in force at once, once, and a mistake changes nothing", async () => {
  const cli = await open();
  await bench.page("/holdings");
  const path = `${pages.mulch}/correct`;
  for (const [field, value] of Object.entries({
    issued: "soon",
    title: " ",
    doi: "10.5555/oak",
    key: "anon",
  })) {
    const refused = await bench.post(path, { volume: "9", [field]: value });
    expect([refused.status, /data-field="(.*?)"/.exec(await refused.text())?.[1]]).toEqual([400, field]);
  }
  expect(cli.events("proposal.opened")).toHaveLength(2);
  const stale = { "container-title": "Old", "was:container-title": "Old" };
  const fields = {
    title: 'Mulch "again" <b>',
    author: "Ann Abbot\r\n{Open Shore}",
    issued: "1980-03",
    page: "",
    doi: "10.5555/new",
  };
  expect(await thrice(cli, path, { ...fields, ...stale })).toContain(
    "<h1>Mulch &quot;again&quot; &lt;b&gt;</h1>",
  );
  const [item] = JSON.parse(await bench.page(`/holdings/export?format=csl-json&until=1990`));
  expect(item).toMatchObject({
    author: [{ family: "Abbot" }, { literal: "Open Shore" }],
    issued: { "date-parts": [[1980, 3]] },
    "container-title": "Soil",
    DOI: "10.5555/new",
  });
  expect([item.page, item.volume]).toEqual([undefined, undefined]);
  expect(await listed("sort=author")).toMatch(/^mulch edited/);
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("tags, notes and a retraction are each recorded once, and the page shows what cites the work", async () => {
  const cli = await open();
  const { conversation } = await cli.say("Does straw mulch slow evaporation?");
  await cli.say("/draft as mulch-chapter\nMulch helps (van Gogh 2019), as does zinc [@eboue].");
  const work = pages.mulch ?? "";
  const ask = /href="(\/\?only=[^"]+)"/.exec(await bench.page(work))?.[1] ?? "";
  expect(await bench.page(ask)).toMatch(/Kept to .*van Gogh/);
  expect(await thrice(cli, `${work}/tag`, { tag: "To read" })).toContain("Take off the tag To read");
  expect(await listed("tag=to-read")).toBe("mulch");
  await thrice(cli, `${work}/untag`, { tag: "To read" });
  expect(await listed("tag=to-read")).toBe("");
  expect(await (await bench.post(`${work}/tag`, { tag: "!" })).text()).toContain('data-field="tag"');

  const noted = await thrice(cli, `${work}/note`, { note: "Try it on *sand*." });
  expect(noted).toMatch(/2 of 2 notes.*<em>sand<\/em>.*Weak on clay/s);
  const replaces = /name="replaces" value="(\w+)"/.exec(noted)?.[1] ?? "";
  const edited = await thrice(cli, `${work}/note`, { note: "Try it on loam.", replaces });
  expect(edited).toMatch(/2 of 2 notes.*on loam/s);
  expect(edited).not.toContain("sand");

  expect(edited).toMatch(new RegExp(`1 of 1 replies.*href="/c/${conversation}#t2"`, "s"));
  for (const page of [edited, await bench.page(pages.eboue ?? "")])
    expect(page).toMatch(/1 of 1 drafts.*href="\/drafts\/mulch-chapter"/s);
  expect(edited).toMatch(/What rests on it: <a href="#citations">1 reply.* 1 draft/);
  expect(await (await bench.post(`${work}/retract`, { reason: " " })).text()).toContain(
    'data-field="reason"',
  );
  expect(await thrice(cli, `${work}/retract`, { reason: "The data were invented" })).toMatch(
    /no longer evidence.*were invented/s,
  );
  expect(await listed("flag=retracted")).toBe("mulch");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("several works are tagged at once: those ticked, or all that a list has", async () => {
  const cli = await open();
  const post = (query: string, fields: Record<string, string>) =>
    bench.post(`/holdings/tag?${query}`, fields);
  for (const which of ["ticked", "3"])
    expect(await (await post("kind=book", { tag: "Old", which })).text()).toContain('data-field="which"');
  expect(await thrice(cli, "/holdings/tag?kind=book", { tag: "Old", which: "2" })).toContain(
    "The tag is on 2 works.",
  );
  await thrice(cli, "/holdings/tag", { tag: "old", which: "ticked", "work[]": pages.anon?.slice(7) ?? "" });
  expect(await listed("tag=old&sort=author")).toBe("edited eboue anon");
  await bench.post(`${pages.anon}/retract`, { reason: "Invented" });
  expect(await bench.page("/holdings?tag=old")).toMatch(/All 2 in this list.*1 more is in the list/s);
  await thrice(cli, "/holdings/tag?tag=old", { tag: "Old", which: "2", act: "untag" });
  expect(await listed("tag=old")).toBe("anon");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("on a forge each act waits in one pull request, to which the page leads", async () => {
  await scene.attend();
  const { github, ada } = scene;
  const cli = new Cli(await scene.hosted.clone(), { GITHUB_SERVER_URL: github.url, GH_TOKEN: ada.token });
  bench = await benchFor(cli);
  const work = /href="(\/works\/\w+)"/.exec(await bench.page("/holdings"))?.[1] ?? "";
  const acts = {
    correct: { volume: "12", doi: "10.5555/x" },
    tag: { tag: "Sleep" },
    note: { note: "Small sample." },
    retract: { reason: "Invented" },
  };
  const before = (await scene.events("proposal.opened")).length;
  for (const [act, fields] of Object.entries(acts))
    for (const answer of await Promise.all([1, 2].map(() => bench.post(`${work}/${act}`, fields))))
      expect(await answer.text(), act).toMatch(/It is proposed.*?>Open the pull request/);
  expect((await scene.events("proposal.opened")).length - before).toBe(4);
  const page = await bench.page(work);
  const ledTo = async (path: string) =>
    (await fetch(bench.origin + path, { headers: { cookie: bench.cookie }, redirect: "manual" })).headers.get(
      "location",
    );
  const links = page.match(/(?<=href=")[^"]+(?="[^>]*>Open the pull request)/g) ?? [];
  const pulls = scene.repo.issues.slice(-4).map(({ number }) => expect.stringMatching(`/pull/${number}$`));
  const places = await Promise.all(links.map(ledTo));
  expect(places.toSorted()).toEqual(pulls);
  expect(await bench.page(links[0]?.replace(/\/pull$/, "") ?? "")).toContain(`href="${links[0]}"`);
  await scene.attend({ sweep: true });
  for (const place of places) expect(await bench.page(work)).toContain(`href="${place}"`);
  expect(page).toContain("4 of 4 proposals");
  expect(page).not.toMatch(/<dd>12|no longer evidence/);
});
