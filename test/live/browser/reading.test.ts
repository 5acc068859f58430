import { expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";
import { consulting, FACT, NOTES, QUESTION, stageFor } from "../../support/stage.ts";
import { bench, follow, inBrowser, page, press, SCREENS, see, visit } from "./visit.ts";

const PAGES = Array.from(
  { length: 500 },
  (_, at) => `Plot ${at * 7} was dug in week ${at * 3}.\n\nIt lay fallow.`,
);
PAGES[0] = "# Gardens in dry summers\n\nRain was scarce.";
PAGES[29] = `${"The beds were raked and the paths were swept. ".repeat(80)}\n\n${FACT}.`;
PAGES[44] = "## Conclusions\n\nFrost came early, and the beans were lost to it.";
const stage = stageFor({
  "clover.md": NOTES["clover.md"] ?? "",
  "gardens.pdf": pdfOf(PAGES.slice(0, 50), { labels: "0 << /S /D /St 101 >>" }),
});
inBrowser();

const citation = () => page.locator('main .words a[href^="/passage"]').first();
const button = (name: string) => page.getByRole("button", { name, exact: true });
const isOpen = () => page.locator("#panel").isVisible();
const isInHistory = () => page.evaluate("Boolean(history.state?.beside)");
const poll = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 15_000 });

/** Whether the start of the highlight is on the screen with nothing over it. */
const isInSight = (view: string) =>
  page
    .locator(`${view} mark`)
    .first()
    .evaluate((mark) => {
      const [{ left, top, height }] = mark.getClientRects();
      return document.elementFromPoint(left + 2, top + height / 2) === mark;
    });

let library: Cli | undefined;

/** No test here writes, so one conversation serves them all. */
async function converse(options = {}): Promise<void> {
  if (!library) {
    library = stage.open({ performer: consulting("mulch soil", `${FACT} [S1].`) });
    await library.json("say", QUESTION);
  }
  await visit(library, options);
  await page.goto(`${bench.origin}/c/c1`);
}

async function select(selector: string): Promise<void> {
  await page
    .locator(selector)
    .first()
    .evaluate((words) => getSelection().selectAllChildren(words));
  await button("Ask about these words").click();
}

test.each(SCREENS)(
  "a citation opens the PDF at its words, and she asks about them, on %s",
  async (_, options) => {
    const isDesk = options.viewport?.width === 1280;
    await converse(options);
    expect(await page.evaluate("'pdfjsLib' in globalThis")).toBe(false);
    await citation().click();
    await poll(() => isInSight(".pdf-view")).toBe(true);
    expect(await page.locator(".pdf-view mark").allTextContents()).toEqual([`${FACT}.`]);
    await see("of 50 (p. 130)", "#panel");
    if (isDesk) {
      await page.getByLabel("Your message").click();
      const [box, panel] = await Promise.all(
        ["#composer", "#panel"].map((id) => page.locator(id).boundingBox()),
      );
      expect((box?.x ?? 0) + (box?.width ?? 0)).toBeLessThan(panel?.x ?? 0);
    }

    await page.getByLabel("Page of the file").fill("20");
    await page.keyboard.press("Enter");
    await button("Next page").click();
    await page.getByText("Plot 140 was dug").waitFor();
    const width = async () => (await page.locator('[data-page-number="21"]').boundingBox())?.width ?? 0;
    await button("Fit to the width").click();
    const fitted = await width();
    await button("Zoom in").click();
    expect(await width()).toBeGreaterThan(fitted);
    await button("To the quotation").click();
    await poll(() => isInSight(".pdf-view")).toBe(true);
    await button("Text").click();
    expect(await isInSight(".text-view")).toBe(true);
    await button("PDF").click();
    await poll(() => isInSight(".pdf-view")).toBe(true);

    await select(".pdf-view mark");
    await poll(() => page.getByLabel("Your message").inputValue()).toContain(
      `“Gardens in dry summers”, p. 130:\n\n> ${FACT}.`,
    );
    await poll(isOpen).toBe(isDesk);
  },
);

test.each(SCREENS)(
  "Back, Forward, Close and Escape agree, and a whole work is read, on %s",
  async (_, options) => {
    await converse(options);
    const link = page.getByRole("link", { name: "What did it see?" }).first();
    const entries = await page.evaluate("history.length");
    for (const close of [() => page.goBack(), () => press("Close"), () => page.keyboard.press("Escape")]) {
      await link.click();
      await poll(isOpen).toBe(true);
      await close();
      await poll(isInHistory).toBe(false);
      expect([await isOpen(), page.url()]).toEqual([false, `${bench.origin}/c/c1`]);
      expect(await link.evaluate((one) => one === document.activeElement)).toBe(true);
    }
    expect(await page.evaluate("history.length")).toBe(Number(entries) + 1);
    await page.goForward();
    await page.locator("#panel").getByText("its hash matches").first().waitFor();
    await press("Close");

    await citation().click();
    await follow("Read the whole work");
    await see("of 50 (p. 130)");
    if (options.hasTouch) await page.getByText("Outline").click();
    await follow(/Conclusions/);
    await page.locator(".pdf-view").getByText("Frost came early").waitFor();
    await button("Text").click();
    await see(/\d+ of 50 pages/, ".text-view");
    await page.goBack();
    await page.locator("#panel .reader").waitFor();
    await page.goForward();
    await select('.text-view p:has-text("Frost came early")');
    await page.waitForURL(({ pathname }) => pathname === "/");
    await poll(() => page.getByLabel("Your message").inputValue()).toContain("p. 145:\n\n> Frost came early");
  },
);

test("the later of two clicks wins, and a PDF that will not serve gives way to the text, with words", async () => {
  await converse();
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/seen/*", (route) => held.then(() => route.continue()));
  await page.route("**/masters/*", (route) => route.abort());
  await follow("What did it see?");
  await citation().click();
  await page.getByText("The PDF could not be fetched").waitFor();
  const late = page.waitForEvent("requestfinished", (request) => request.url().includes("/seen/"));
  release();
  await late;
  await see("The PDF could not be fetched", "#panel");

  const others = (text: string) => pdfOf(PAGES.slice(0, 30).with(29, text));
  for (const [body, words] of [
    [pdfOf(["Locked"], { encrypted: true }), "The PDF is locked with a password."],
    [Buffer.from("%PDF-1.4 and no more"), "The PDF is damaged."],
    [others("Mulch keeps soil warm in winter."), "could not find these words on the page"],
    [others(""), "This page of the PDF is a picture"],
  ] as const) {
    await page.route("**/masters/*", (route) => route.fulfill({ body }));
    // The drawer is open again after a reload.
    await page.reload();
    await page.getByRole("status").getByText(words).waitFor();
    expect(await isInSight(".text-view")).toBe(true);
    expect(await page.locator(".pdf-view mark").count()).toBe(0);
  }
});

test("of 500 pages, only those in view are drawn", async () => {
  await converse();
  await page.route("**/masters/*", (route) => route.fulfill({ body: pdfOf(PAGES) }));
  await citation().click();
  await page.locator(".pdf-view mark").waitFor();
  await page.locator(".sheet").fill("9999");
  await page.keyboard.press("Enter");
  await page.locator('[data-page-number="500"] .textLayer span').first().waitFor();
  expect(await page.locator(".pdf-view canvas").count()).toBeLessThan(12);
});
