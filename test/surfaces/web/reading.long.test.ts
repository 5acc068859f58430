import { afterAll, beforeAll, expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const FILLER = "Rain fell on the beds, and the wells rose again. ".repeat(60);
const BOOK = Array.from({ length: 30 }, (_, at) => `## ${at + 1} Season ${at + 1}\n\n${FILLER}`);
const NOTE = "# Straw <b>\n\n| Bed | Yield |\n| --- | --- |\n| Bare | 1 |\n| Strawed | 2 |\n";
let cli: Cli;
let bench: Bench;

beforeAll(async () => {
  cli = await Cli.holding({
    "straw.md": NOTE,
    "seasons.pdf": pdfOf(BOOK, { labels: "0 << /S /D /St 101 >>" }),
  });
  bench = await benchFor(cli);
});
afterAll(() => bench.close());

async function passageOf(word: string): Promise<{ pointer: string; page: string; work: string }> {
  const { hits } = await cli.json<{ hits: { pointer: string }[] }>("search", word, "--in", "store");
  const pointer = hits[0]?.pointer ?? "";
  const page = await bench.page(`/passage?at=${encodeURIComponent(pointer)}`);
  return { pointer, page, work: /<h1><a href="\/works\/([^"]+)"/.exec(page)?.[1] ?? "" };
}

test("a whole work comes in parts that say N of M, lead to each other, and hold every page once", async () => {
  const { work } = await passageOf("wells");
  const seen: string[] = [];
  for (let query: string | undefined = ""; query !== undefined; ) {
    const page = await bench.page(`/read/${work}${query}`);
    const folios = [...page.matchAll(/class="folio" data-sheet="\d+" data-page="(\d+)"/g)];
    expect(page).toContain(
      `${folios.length} of 30 pages (${seen.length + 1} to ${seen.length + folios.length})`,
    );
    seen.push(...folios.map(([, label = ""]) => label));
    query = /href="([^"]+)" rel="next"/.exec(page)?.[1];
  }
  expect(seen).toEqual(BOOK.map((_, at) => String(101 + at)));

  const first = await bench.page(`/read/${work}?page=nonsense&at=-4`);
  const [, query, anchor] = /href="([^"#]+)#([^"]+)" data-sheet="29"><span>29 Season 29/.exec(first) ?? [];
  expect(first).not.toContain(`id="${anchor}"`);
  expect(await bench.page(`/read/${work}${query}`)).toContain(`<span id="${anchor}"></span>29 Season 29`);
});

test("a highlight keeps a table whole, a note has no PDF, and what is not held gets words", async () => {
  const { pointer, page, work } = await passageOf("Strawed");
  expect(page).toMatch(/<td><mark>Strawed ?<\/mark><\/td>/);
  const whole = await bench.page(`/read/${work}`);
  expect(whole).toContain("Save straw.md");
  expect(whole).not.toMatch(/pdf-view|<b>/);
  const [unknown, beyond] = await Promise.all([
    bench.get("/read/nothing"),
    bench.get(`/passage?at=${encodeURIComponent(pointer.replace(/#.*/, "#5-999999"))}`),
  ]);
  expect([unknown.status, beyond.status]).toEqual([404, 404]);
  expect(await unknown.text()).toContain("The library holds no such work.");
});

test("PDF.js is served whole but for its script engine, and only its worker may compile WebAssembly", async () => {
  const files = [
    "worker.js",
    "wasm/openjpeg.wasm",
    "cmaps/UniJIS-UCS2-H.bcmap",
    "standard_fonts/FoxitSerif.pfb",
  ];
  const paths = ["/", ...[...files, "wasm/quickjs-eval.wasm"].map((name) => `/assets/pdf/${name}`)];
  const answers = await Promise.all(paths.map(bench.get));
  await Promise.all(answers.map((answer) => answer.arrayBuffer()));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200, 404]);
  const widened = paths.filter((_, at) =>
    answers[at]?.headers.get("content-security-policy")?.includes("unsafe"),
  );
  expect(widened).toEqual(["/assets/pdf/worker.js"]);
});
