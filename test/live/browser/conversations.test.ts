import { expect, test } from "vitest";
import { runtimeOn } from "../../../src/features.ts";
import { serveWorkbench } from "../../../src/surfaces/web/serve.ts";
import { Cli, fileOf } from "../../support/cli.ts";
import { consulting, FACT, QUESTION, stageFor } from "../../support/stage.ts";
import { bench, fetchFor, follow, inBrowser, page, press, SCREENS, see, send, visit } from "./visit.ts";

const WIDE = Array.from({ length: 30 }, (_, n) => `x_{${n}}`).join("+");
const MATHS = String.raw`${FACT} [S1]. It costs $5 or $6, and \(\hat\beta = \overline{xy}\), with $${WIDE}$.

$$\begin{aligned} E &= \frac{\Delta R_n}{\lambda} \\ \boxed{y} &= \sum_{i=1}^n \sqrt{x_i} \end{aligned}$$

\[${WIDE}\]`;
const stage = stageFor();
inBrowser();

const box = () => page.getByLabel("Your message");
const unfold = (name: string) => page.locator("summary", { hasText: name }).click();

test.each(SCREENS)(
  "a conversation is scoped, typeset, renamed, saved and found on %s",
  async (_, options) => {
    let answer = () => {};
    const held = new Promise<void>((resolve) => {
      answer = resolve;
    });
    await visit(
      stage.open({ performer: async (call) => (await held) ?? consulting("mulch soil", MATHS)(call) }),
      options,
    );
    await box().fill(QUESTION);
    await follow("Choose works");
    await press("Keep to the ticked works");
    await see("Tick at least one work");
    await page.getByLabel(/Mulch in dry/).check();
    await page.getByLabel("Find works").fill("clover");
    await page.keyboard.press("Enter");
    await page.getByText("Also ticked").waitFor();
    await press("Keep to the ticked works");
    await page.locator("#scope", { hasText: "Kept to “Mulch in dry summers”." }).waitFor();
    await page.waitForLoadState();
    await press("Send");

    // The reply, when it comes, refreshes the heading.
    await unfold("Rename");
    await page.getByLabel("Name", { exact: true }).fill("Water in the bed");
    await page.route("**/c/c1", async (route) => {
      const response = await fetchFor(route);
      await route.fulfill({ response, body: (await response.text()).replace("</h1>", " (refreshed)</h1>") });
    });
    answer();
    await page.locator(".score").waitFor();
    await page.locator("h1", { hasText: "(refreshed)" }).waitFor();
    await page.unrouteAll({ behavior: "wait" });
    await page.keyboard.type("s");
    await page.keyboard.press("Enter");
    await see("Water in the beds", "h1");
    expect(await page.title()).toBe("Water in the beds · Carrel");

    expect(await page.locator(".reply > .words math").count()).toBe(4);
    expect(await page.locator(".reply > .words").innerText()).toContain("$5 or $6");
    const wide = page.locator(".reply > .words .displayed").last();
    expect(await wide.evaluate((formula) => formula.scrollWidth > formula.clientWidth)).toBe(true);
    expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);

    await unfold("Save");
    const [download] = await Promise.all([page.waitForEvent("download"), follow("a web page")]);
    expect(download.suggestedFilename()).toBe("c1-water-in-the-beds.html");

    await follow("Choose works");
    await press("Use the whole library");
    await page.locator("#scope", { hasText: "Draws on the whole library." }).waitFor();
    await follow("Chat");
    await page.waitForURL(`${bench.origin}/`);
    await page.getByLabel("Search conversations").fill("evaporation");
    await page.keyboard.press("Enter");
    await see("1 of 1 turns");
    await follow("Water in the beds");
    await page.locator("#t2:target").waitFor();
  },
);

test.each(SCREENS)("Send stays put under the completions on %s", async (_, options) => {
  await visit(stage.open(), options);
  const place = () => page.getByRole("button", { name: "Send" }).boundingBox();
  const before = await place();
  await box().fill("/");
  await see("/help", "#completions");
  await box().fill("/help");
  expect(await place()).toEqual(before);
  await page.mouse.click((before?.x ?? 0) + 10, (before?.y ?? 0) + 10, { delay: 50 });
  await page.locator(".turn.notice").waitFor();
});

test("a draft keeps its template, takes offers, and stays with its library", async () => {
  const cli = stage.open();
  await visit(cli);
  await box().fill("My own words");
  await page.getByLabel("Template").selectOption("brainstorm");
  await page.goto(`${bench.origin}/?ask=${encodeURIComponent("And <these>?")}`);
  const offer = `document.dispatchEvent(new CustomEvent("carrel:offer", { detail: "> A\\n> B", cancelable: true }))`;
  expect([await page.evaluate(offer), await page.evaluate(offer)]).toEqual([false, false]);
  await page.reload();

  const other = new Cli();
  other.time = "2026-02-03T04:05:06Z";
  await other.json("init", ".");
  await bench.close();
  const seen: string[][] = [];
  for (const library of [other, cli]) {
    const machine = runtimeOn({ env: library.env, now: () => new Date(library.time) });
    const next = await serveWorkbench(
      { folder: library.dir, machine },
      { port: Number(new URL(bench.origin).port) },
    );
    await page.goto(next.url);
    seen.push([await box().inputValue(), await page.getByLabel("Template").inputValue()]);
    await next.close();
  }
  expect(seen).toEqual([
    ["", "default"],
    ["My own words\n\nAnd <these>?\n\n> A\n> B", "brainstorm"],
  ]);
});

test("a conversation that begins beside the drawer keeps its address, in a browser that stores nothing", async () => {
  await visit(stage.open(), SCREENS[0]?.[1]);
  await page.evaluate(
    `Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError") }; 0`,
  );
  await press(/^Findings/);
  await page.locator("#panel[open]").waitFor();
  await send("/aside Beside the drawer");
  await page.locator("h1", { hasText: "Beside the drawer" }).waitFor();
  await page.goBack();
  await page.locator("#panel").waitFor({ state: "hidden" });
  expect(page.url()).toBe(`${bench.origin}/c/c1`);
  await page.reload();
  await page.locator("#t1").waitFor();
});

test("a link finds an early turn of a long conversation, and times are hers", async () => {
  const cli = stage.open();
  const lines = Array.from({ length: 70 }, (_, n) =>
    JSON.stringify({
      id: `m${n}`,
      conversation: "Walks",
      actor: "Ines",
      at: "2025-01-01T20:00:00Z",
      text: "Hm.",
    }),
  );
  await cli.json("import", fileOf("old.jsonl", lines.join("\n")));
  await visit(cli, { timezoneId: "Asia/Tokyo", locale: "en-GB" });
  await page.goto(`${bench.origin}/c/c1#t3`);
  await page.locator("#t3:target").waitFor();
  await page.locator("#conversations time", { hasText: "2 Jan 2025, 05:00" }).waitFor();
  await follow("New conversation");
  await send("/aside The latest");
  await page
    .locator("#conversations li:first-child [aria-current=page]", { hasText: "The latest" })
    .waitFor();
});
