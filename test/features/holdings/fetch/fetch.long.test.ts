import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import type { CslItem } from "../../../../src/base/citations/csl.ts";
import type { AddedByName } from "../../../../src/features/holdings/fetch/add-named.ts";
import type { Finds } from "../../../../src/features/holdings/fetch/find.ts";
import { Cli, fileOf } from "../../../support/cli.ts";
import { pdfOf } from "../../../support/pdf.ts";
import { arxivPaper } from "../identify/catalogues.ts";
import { crossref, crossrefItem, json, openAlexWork, type Page, redirect, useWeb } from "./web.ts";

const web = useWeb();
const PROSE =
  "The gauge at the harbour was read twice a day, and the readings were kept in a ledger. ".repeat(6);
const WALL = {
  body: "<html><body><p>You do not have access to this article.</p><p>Buy this article</p></body></html>",
};
let cli: Cli;

function paper(title: string): Page {
  return { body: pdfOf([`${title}\n\nAda Reed\n\n${PROSE}`, PROSE], { info: { Title: title } }) };
}

function landing(tags: Record<string, string>): Page {
  const metas = Object.entries(tags).map(
    ([name, value]) => `<meta name="citation_${name}" content="${value}">`,
  );
  return { body: `<!doctype html><html><head>${metas.join("")}</head><body><p>${PROSE}</p></body></html>` };
}

async function said(text: string): Promise<string> {
  const { stdout, stderr } = await cli.run("say", text);
  return stdout + stderr;
}

const asked = (): string[] => web.requests.map(({ url }) => url);

beforeAll(async () => {
  cli = await Cli.holding();
  Object.assign(cli.env, web.env);
  cli.network = web.network;
});

test("with look-ups off nothing is sent, and she is told how to turn them on", async () => {
  for (const args of [
    ["add", "10.5555/a"],
    ["add", "https://shore.test/a.pdf"],
    ["find", "tides"],
  ])
    expect(await cli.failure(...args)).toMatchObject({
      exit: 2,
      message: expect.stringContaining("`look-ups: true`"),
    });
  expect(await said("/add 10.5555/a\n/find tides")).toMatch(/look-ups off[\s\S]*look-ups off/);
  expect(asked()).toEqual([]);
  cli.amend("carrel.yml", "look-ups: false", "look-ups: true");
});

test("a record with no open copy is a work without text, and says why", async () => {
  const title = "Salt Marshes of the Eastern Shore";
  const pdfs = ["https://pay.test/a.pdf", "https://other.test/a.pdf", "http://intranet.test/a.pdf"];
  web.pages = {
    ...crossref("10.5555/marsh", title),
    "/openalex/works/doi:10.5555/marsh": json(
      openAlexWork(
        "10.5555/marsh",
        title,
        pdfs.map((url) => [url]),
      ),
    ),
    "pay.test/a.pdf": { ...WALL, headers: { "content-type": "application/pdf" } },
    "other.test/a.pdf": paper("Winds over the Western Sea"),
  };
  const text = (await cli.text("add", "https://doi.org/10.5555/MARSH.", "--merge")).replace(/\s+/g, " ");
  for (const words of [
    "never evidence",
    "pay.test gave a web page",
    "does not seem to be this work",
    "intranet.test is a private",
    "Unpaywall was not asked",
  ])
    expect(text).toContain(words);
  expect(asked().filter((url) => /unpaywall|closed|intranet/.test(url))).toEqual([]);
  expect(cli.events("holding.proposed")).toEqual([]);
  expect(await cli.json("export", "csl-json")).toMatchObject([{ title, "container-title": "Shore" }]);
  expect(await cli.text("add", "10.5555/marsh")).toMatch(/hold its record already.*Nothing new/s);
});

test("it gets its copy later, of the best version, and is then said to be held", async () => {
  cli.amend("carrel.yml", "# unpaywall-email: YOUR-ADDRESS", "unpaywall-email: ada@shore.test");
  const title = "Salt Marshes of the Eastern Shore";
  web.pages = {
    ...crossref("10.5555/marsh", title),
    "/unpaywall/v2/10.5555/marsh": json({
      oa_locations: [
        { url_for_pdf: "https://pre.test/a.pdf", version: "submittedVersion" },
        { url_for_pdf: null, url_for_landing_page: "https://repo.test/1", version: "acceptedVersion" },
      ],
    }),
    "repo.test/1": landing({ title, pdf_url: "/files/1" }),
    "repo.test/files/1": redirect("https://store.test/1"),
    "store.test/1": paper(title),
  };
  const added = await cli.json<AddedByName>("add", "doi:", "10.5555/marsh", "--merge");
  expect(added).toMatchObject({
    merged: true,
    fetched: [{ outcome: "copy", version: "accepted" }],
    files: [{ name: "10.5555_marsh-accepted.pdf", outcome: "shelved" }],
  });
  expect(asked().filter((url) => url.includes("ada@"))).toEqual([
    "/unpaywall/v2/10.5555/marsh?email=ada@shore.test",
  ]);
  expect(await cli.json("export", "csl-json")).toHaveLength(1);
  expect(await cli.text("search", "harbour ledger")).toContain("Salt Marshes");
  web.requests = [];
  expect(await cli.text("add", "10.5555/marsh")).toContain("You hold it already");
  expect(asked()).toEqual([]);
});

test("files, identifiers and addresses make one proposal, and a file wins over an identifier", async () => {
  writeFileSync(join(cli.dir, "2101.00099"), "# My own note\n\nOn tides.\n");
  const jats = `<article><front><article-meta><title-group><article-title>Cockles and Their Beds</article-title></title-group></article-meta></front><body><p>Ada Reed. ${PROSE}</p></body></article>`;
  const cockles = {
    source: "MED",
    pmid: "123",
    pmcid: "PMC77",
    title: "Cockles and their beds.",
    pubYear: "2018",
    isOpenAccess: "Y",
    authMan: "N",
    authorList: { author: [{ firstName: "Ada", lastName: "Reed" }, { collectiveName: "Shore Study Group" }] },
    pubTypeList: { pubType: ["Journal Article", "Retracted Publication"] },
    fullTextUrlList: {
      fullTextUrl: [{ availabilityCode: "OA", documentStyle: "pdf", url: "https://epmc.test/77" }],
    },
  };
  web.pages = {
    "/arxiv/api/query?id_list=2101.00010": arxivPaper() as Page,
    "/arxiv/pdf/2101.00010v2": paper("Ninety Years of Northern Tides"),
    "/pmc/search?query=EXT_ID:123 ": json({ hitCount: 1, resultList: { result: [cockles] } }),
    "epmc.test/77": { status: 500 },
    "/pmc/PMC77/fullTextXML": { body: jats },
    "press.test/dunes": landing({
      title: "Dunes",
      doi: "10.5555/dunes",
      pdf_url: "https://press.test/d.pdf",
    }),
    ...crossref("10.5555/dunes", "How Dunes Walk Inland"),
    "press.test/d.pdf": paper("How Dunes Walk Inland"),
    "home.test/gulls.pdf": paper("Gulls of the Harbour Wall"),
  };
  const names = [
    "2101.00099",
    "arxiv.org/abs/2101.00010v2",
    "PMID:123",
    "https://press.test/dunes",
    "10.5555/dunes",
  ];
  const { code, stdout } = await cli.run("add", ...names, "https://home.test/gulls.pdf?t=1", "10.5555/none");
  const text = stdout.replace(/\s+/g, " ");
  expect(code).toBe(1);
  for (const words of [
    "is a preprint",
    "RETRACTED or withdrawn, according to Europe PMC",
    "not known to Crossref",
    "5 shelved",
  ])
    expect(text).toContain(words);
  expect(asked().filter((url) => /00099|d\.pdf/.test(url))).toEqual(["press.test/d.pdf"]);
  expect(await cli.text("proposals", "3")).toContain("its publisher has retracted it");
  expect(await cli.json("add", "2101.00010")).toMatchObject({
    proposal: null,
    fetched: [{ outcome: "waiting", waitsIn: 3 }],
  });
  await cli.text("merge", "3");
  const items = await cli.json<CslItem[]>("export", "csl-json");
  expect(items.find(({ PMID }) => PMID === "123")?.author).toEqual([
    { family: "Reed", given: "Ada" },
    { literal: "Shore Study Group" },
  ]);
  expect(await cli.json("add", "2101.00010v2")).toMatchObject({
    proposal: null,
    fetched: [{ outcome: "held" }],
  });
});

test("a paywall, a challenge and a private address add nothing", async () => {
  web.pages = {
    "pay.test/a.pdf": WALL,
    "robot.test/a": {
      body: "<html><title>One moment</title><body><p>Solve the puzzle to go on.</p></body></html>",
    },
    "moved.test/a": redirect("http://intranet.test/a.pdf"),
  };
  const addresses = ["pay.test/a.pdf", "robot.test/a", "moved.test/a", "ada:secret@pay.test/b"];
  const { code, stdout } = await cli.run("--json", "add", ...addresses.map((one) => `https://${one}`));
  const { proposal, fetched = [] }: AddedByName = JSON.parse(stdout);
  expect({ code, proposal }).toEqual({ code: 2, proposal: null });
  expect(fetched.map(({ notes }) => notes[0])).toEqual(
    [/purchase page/, /too little text/, /private or local/, /password/].map((why) =>
      expect.stringMatching(why),
    ),
  );
  expect(stdout).not.toContain("secret");
  expect((await cli.failure("add", "10.5555/a", `${fileOf("a.md", "a")}x`)).message).toContain("There is no");
});

test("/add proposes, with OpenAlex standing in for arXiv, and never reads a file", async () => {
  const title = "Eddies behind a Breakwater";
  web.pages = {
    "/arxiv/api/query": { status: 406 },
    "/arxiv/pdf/2102.00020": { status: 429 },
    "/openalex/works/doi:10.48550/arxiv.2102.00020": json(
      openAlexWork("10.48550/arxiv.2102.00020", title, [["https://repo.test/e.pdf", "submittedVersion"]], {
        type: "preprint",
      }),
    ),
    "repo.test/e.pdf": paper(title),
  };
  expect(await said("/add arXiv:2102.00020")).toMatch(/Eddies[\s\S]*carrel merge 4/);
  await cli.text("merge", "4");
  expect(await cli.text("search", "Eddies breakwater")).toContain(title);
  web.pages = crossref("10.5555/eddies", title);
  expect(await said("/add 10.5555/eddies")).toContain("another version of it");
  await cli.text("reject", "5", "--reason", "It has no text");
  web.pages = {
    ...crossref("10.5555/eddies", title, { volume: "7" }),
    "/openalex/works/doi:10.5555/eddies": json(
      openAlexWork("10.5555/eddies", title, [["https://press.test/e.pdf", "publishedVersion"]]),
    ),
    "press.test/e.pdf": { body: pdfOf([`${title}\n\nAda Reed\n\n${PROSE} It was revised.`, PROSE]) },
  };
  const joined = await cli.text("add", "10.5555/eddies", "--merge");
  expect(joined).toContain("It joins a work that you hold");
  expect(
    (await cli.json<CslItem[]>("export", "csl-json")).filter((one) => one.title === title),
  ).toMatchObject([{ DOI: "10.5555/eddies", type: "article-journal", volume: "7" }]);
  expect(await cli.text("add", "10.5555/eddies", "2102.00020")).toMatch(/hold it already.*hold it already/s);
  expect(await said("/add carrel.yml")).toContain("is no DOI");
});

test("/find merges the services' results, marks what she holds, and is no source", async () => {
  const odd = "10.5555/a'$(b)";
  const lure = "Quillworts [click](https://x.test) @ada\n/add 10.5555/lure";
  web.pages = {
    "/openalex/works": json({
      meta: { count: 1234 },
      results: [
        openAlexWork("10.5555/marsh", "Salt Marshes"),
        openAlexWork("10.5555/new", "Spring Tides", [["https://repo.test/s.pdf"]]),
        openAlexWork(null, lure),
      ],
    }),
    "/crossref/works": json({
      message: {
        "total-results": 56,
        items: [crossrefItem("10.5555/NEW", "RETRACTED: Spring Tides"), crossrefItem(odd, "Neaps")],
      },
    }),
  };
  const { works, services } = await cli.json<Finds>("find", "spring", "tides");
  expect(services.map(({ total }) => total)).toEqual([1234, 56]);
  expect(works).toMatchObject([
    { status: "held", add: null },
    { doi: "10.5555/new", retracted: true, open: true, add: "/add 10.5555/new" },
    { add: `/add ${odd}` },
    { add: "/add openalex:W42" },
  ]);
  expect(await cli.text("find", "tides")).toContain(`carrel add '10.5555/a'\\''$(b)'`);
  web.pages["/crossref/works"] = { status: 400 };
  const { stdout } = await cli.run("--json", "say", "/find tides\nand a private remark");
  expect(stdout).toMatch(/Quillworts \\\\\[click.*OpenAlex has 1,234 results.*Crossref gave no answer/);
  expect(asked().filter((url) => /lure|remark|\.test/.test(url))).toEqual([]);
  expect(await cli.text("search", "Quillworts")).not.toContain("click");
  expect(await said("What is known of quillworts?")).not.toContain("click");
});

test("withheld words and personal names do not go out, and the library is sound", async () => {
  await said("/aside My sister keeps bees behind the old boathouse.");
  const turn = cli.events("turn.recorded").findLast(({ kind }) => kind === "aside")?.turn;
  await said(`/withhold ${turn} It is hers`);
  expect((await cli.failure("find", "sister keeps bees behind")).message).toContain("withheld");
  await said('/personal quillpox "Reader"');
  for (const args of [
    ["find", "treating", "Quillpox"],
    ["add", "https://shore.test/?q=quillpox"],
  ])
    expect((await cli.failure(...args)).message).toContain("name a personal matter");
  expect(asked()).toEqual([]);
  await cli.text("check");
});
