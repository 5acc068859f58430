import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import type { Machine } from "../../src/base/core/machine.ts";
import { Hub } from "../features/local-models/hub.ts";
import { councillors, THREE } from "../features/sittings/council-script.ts";
import type { Cli } from "../support/cli.ts";
import { pdfOf } from "../support/pdf.ts";
import { chamberFor, scriptOf } from "../support/sittings.ts";
import { consulting, FACT, QUESTION, scribing, stageFor } from "../support/stage.ts";
import { type Bench, benchFor } from "../support/workbench.ts";
import { barriersOn, launch } from "./browser.ts";

const SCRIPT = "<img src=x onerror=alert(1)>";
const PEAS = pdfOf([
  "# Growing peas in cold springs\n\nPeas like cool weather, and are sown early in the year.",
  "They climb a trellis with their tendrils, and need no tying.",
]);
const stage = stageFor();
const chamber = chamberFor();
let browser: Browser;
let bench: Bench;
let page: Page;
/** Dialogs, errors, breaches of the content security policy, and requests to anywhere else. */
let mishaps: string[];

beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser.close());
afterEach(async () => {
  await Promise.all([page.context().close(), bench.close()]);
  expect(mishaps).toEqual([]);
});

async function visit(
  cli: Cli,
  options: BrowserContextOptions = {},
  machine: Partial<Machine> = {},
): Promise<void> {
  bench = await benchFor(cli, 0, machine);
  page = await (await browser.newContext(options)).newPage();
  page.setDefaultTimeout(20_000);
  mishaps = [];
  page.on("dialog", (dialog) => mishaps.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("pageerror", ({ message }) => mishaps.push(message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && mishaps.push(line.text()));
  page.on("request", (request) => request.url().startsWith(bench.origin) || mishaps.push(request.url()));
  await page.goto(bench.link);
}

async function send(text: string): Promise<void> {
  await page.getByLabel("Your message").fill(text);
  await page.getByRole("button", { name: "Send" }).click();
}

async function dropIn(name: string, bytes: Buffer): Promise<void> {
  // The drop zone is on the page before the script that listens to it has run.
  await page.locator("#drop").waitFor();
  await page.waitForLoadState();
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
}

const follow = (name: string | RegExp) => page.getByRole("link", { name }).first().click();
const press = (name: string | RegExp) => page.getByRole("button", { name }).first().click();

/** Waits for some words, and holds the page that shows them to axe. */
async function see(words: string | RegExp, within = "main"): Promise<void> {
  await page.locator(within).getByText(words).first().waitFor();
  expect(await barriersOn(page)).toEqual([]);
}

test.each([
  ["a desk", { viewport: { width: 1280, height: 800 } }],
  ["a phone, in the dark", { viewport: { width: 375, height: 667 }, colorScheme: "dark", hasTouch: true }],
])("the whole loop on %s", async (_, options) => {
  const performer = consulting("mulch soil", `${FACT} [S1]. Gravel doubles the harvest.`);
  const cli = stage.open({ performer, scribe: scribing("mulch|correlates|soil moisture") });
  await visit(cli, options);
  await see("What would you like to know?");
  // No name in the menu is broken over two lines.
  for (const link of await page.locator(".masthead nav a").all())
    expect((await link.boundingBox())?.height).toBeLessThan(50);
  await send(QUESTION);
  await see("1 of 2 claims");
  expect(await page.locator(".score").getAttribute("open")).toBe("");

  await page.locator(".words").getByRole("link", { name: "Mulch in dry summers" }).click();
  await see("Straw is the cheapest", "#panel");
  expect(await page.locator("#panel mark").textContent()).toContain(FACT);
  await page.keyboard.press("Escape");
  await follow("What did it see?");
  await see("its hash matches", "#panel");
  await press("Close");

  await follow("1 edge proposed");
  await see("Drop edge 1");
  await press("Merge");
  await follow("See the map");
  await see("soil moisture", ".rows");
  await page.locator(".drawing .line rect").click({ force: true });
  await see("Evidence", "#panel");
  await press("Close");

  await press(/^Findings/);
  await see("Finding 1", "#panel");
  const finding = page.locator(".cards > li", { hasText: "Finding 1" });
  await finding.getByLabel("Your reason").fill("Gravel was a joke");
  await finding.getByRole("button", { name: "expected" }).click();
  await see("Finding 1 is expected", "#panel");
  await press("Close");

  await follow("Holdings");
  await dropIn("peas.pdf", PEAS);
  await see("shelved");
  await follow(/Review proposal/);
  await press("Merge");
  await follow("See the holdings");
  await page.getByLabel("Search the holdings").fill("trellis");
  await page.keyboard.press("Enter");
  await follow(/p\. 2/);
  const pdf = await page.getByRole("link", { name: "Open the PDF at page 2" }).getAttribute("href");
  expect(pdf).toMatch(/#page=2$/);
  expect(Buffer.from(await (await bench.get(pdf)).arrayBuffer())).toEqual(PEAS);
  expect((await cli.json("check")).ok).toBe(true);
});

test("script in a message, a reply, a source and a file name stays text", async () => {
  const hostile = `${SCRIPT} <script>alert(2)</script> [go](javascript:alert(3)) ![](http://127.0.0.1:1/x.png)`;
  await visit(stage.open({ performer: consulting(SCRIPT, hostile) }));
  await send(hostile);
  await page
    .locator(".reply footer")
    .getByText(/claim|check/)
    .first()
    .waitFor();
  expect(await page.locator(".turn .words").allTextContents()).toEqual([
    expect.stringContaining(SCRIPT),
    expect.stringContaining(SCRIPT),
  ]);
  expect(await page.locator("main :is(img, script, [href^=javascript])").count()).toBe(0);

  await follow("Holdings");
  await dropIn(`${SCRIPT}.md`, Buffer.from(`# Peas\n\nPeas climb. ${hostile}\n`));
  await see(`${SCRIPT}.md`);
  await follow(/Review proposal/);
  await press("Merge");
  await follow("See the holdings");
  await follow("Peas");
  await see("Peas climb.");
  expect(await page.locator("body :is(img, script, [href^=javascript])").count()).toBe(0);
  await follow("Holdings");
  await page
    .getByRole("listitem")
    .filter({ hasText: "Peas" })
    .getByRole("link", { name: "original" })
    .click();
  await see(`Save ${SCRIPT}.md`, "#panel");
  expect(await page.locator("body :is(img, script, [href^=javascript])").count()).toBe(0);
});

test("by keyboard alone, with completion; and a draft survives a failed send and a reload", async () => {
  await visit(stage.open());
  const box = page.getByLabel("Your message");
  await box.focus();
  await page.keyboard.type("@lib");
  await see("@librarian", "#completions");
  await page.keyboard.press("Tab");
  await page.keyboard.type("What is mulch for?");

  await page.route("**/say", (route) => route.abort());
  await page.keyboard.press("Enter");
  await see("Your words are still in the box");
  await page.unroute("**/say");
  await page.reload();
  expect(await box.inputValue()).toBe("@librarian What is mulch for?");
  await box.press("Enter");
  await page.locator(".reply", { hasText: "The librarian" }).waitFor();
  expect(await box.inputValue()).toBe("");
  await send(QUESTION);
  await see("100%", ".score");
  expect(await page.locator(".score", { hasText: "100%" }).last().getAttribute("open")).toBeNull();
});

test("a reply streams in as Markdown, and the gallery has its own lane", async () => {
  const cli = chamber.open(() => undefined);
  const server = chamber.server();
  const usual = scriptOf(() => chamber.seats);
  await visit(cli);
  server.script = (call) =>
    call.schema?.properties?.remark ? { json: { remark: "Who weighed the soil?" } } : usual(call);
  await page.getByLabel("Template").selectOption("brainstorm");
  await send(QUESTION);
  await see("Who weighed the soil?", ".gallery");

  server.script = () => ({ cut: "So **far** so good", by: "silence" });
  await send("Go on.");
  await page.locator(".writing strong", { hasText: "far" }).waitFor();
  server.script = usual;
  server.hangUp();
  await see("There is no answer this time");
});

test("a sitting shows voice by voice, before it has its result", async () => {
  let finish = () => {};
  const held = new Promise<void>((resolve) => {
    finish = resolve;
  });
  await visit(
    chamber.open(
      async (seat, call) => (seat === "The synthesiser" && (await held)) || councillors(seat, call),
    ),
  );
  await send(THREE);
  await see("Voice by voice (3)");
  expect(await page.locator(".voice .byline b").allTextContents()).toEqual(
    expect.arrayContaining(["theory", "sceptic", "user"]),
  );
  finish();
  await see("Lay straw on half the bed.", ".sitting > .words");
});

test("the local models are offered, and a button installs them", async () => {
  await visit(stage.open({}), { viewport: { width: 375, height: 700 } }, (await Hub.start()).machine());
  await page.getByRole("link", { name: "See the local models" }).click();
  await page.waitForURL("**/models");
  await page.getByRole("button", { name: "Download and install" }).click();
  await page.getByRole("status").getByText("Getting ONNX Runtime").waitFor();
  await page.getByText("Each model was run once").waitFor();
  expect(await barriersOn(page)).toEqual([]);
});
