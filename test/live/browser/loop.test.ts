import { expect, test } from "vitest";
import { Hub } from "../../features/local-models/hub.ts";
import { councillors, THREE } from "../../features/sittings/council-script.ts";
import { pdfOf } from "../../support/pdf.ts";
import { chamberFor, scriptOf } from "../../support/sittings.ts";
import { consulting, FACT, QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { barriersOn } from "./chromium.ts";
import { bench, dropIn, follow, inBrowser, page, press, SCREENS, see, send, visit } from "./visit.ts";

const SCRIPT = "<img src=x onerror=alert(1)>";
const PEAS = pdfOf([
  "# Growing peas in cold springs\n\nPeas like cool weather, and are sown early in the year.",
  "They climb a trellis with their tendrils, and need no tying.",
]);
const stage = stageFor();
const chamber = chamberFor();
inBrowser();

test.each(SCREENS)("the whole loop on %s", async (_, options) => {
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
  await follow(/varies with/);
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
  await follow("Read it");
  await see("Peas climb.");
  expect(await page.locator("body :is(img, script, [href^=javascript])").count()).toBe(0);
  await follow("Holdings");
  await follow("Peas");
  await follow("Its text");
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

  await page.route("**/say*", (route) => route.abort());
  await page.keyboard.press("Enter");
  await see("Your words are still in the box");
  await page.unroute("**/say*");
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

  server.script = () => ({ cut: "So **far** $x^2$ costs $5 or $6, and $$\\frac{1}{", by: "silence" });
  await send("Go on.");
  await page.locator(".writing strong", { hasText: "far" }).waitFor();
  expect(await page.locator(".writing math").count()).toBe(1);
  expect(await page.locator(".writing").textContent()).toContain("$5 or $6, and $$\\frac{1}{");
  server.script = usual;
  server.hangUp();
  await see("This reply broke off");
  expect(await page.locator(".stopped > .words math").count()).toBe(1);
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
  await page.waitForURL("**/models#local");
  await page.getByRole("button", { name: "Download and install" }).click();
  await page.getByRole("status").getByText("Getting ONNX Runtime").waitFor();
  await page.getByText("Each model was run once").waitFor();
  expect(await barriersOn(page)).toEqual([]);
});
