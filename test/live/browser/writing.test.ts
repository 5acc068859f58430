import { afterAll, beforeAll, expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";
import { CHAPTER, readingAndRuling, writingLibrary } from "../../support/writing-library.ts";
import { follow, inBrowser, page, press, SCREENS, see as seeOnly, visit } from "./visit.ts";

let server: ModelServer;
let held: Cli;
inBrowser();

beforeAll(async () => {
  [server, held] = await Promise.all([startModelServer(readingAndRuling), writingLibrary()]);
});
afterAll(() => server.close());

/** Nor may the page be wider than the screen. */
async function see(words: string | RegExp, within?: string): Promise<void> {
  await seeOnly(words, within);
  expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBeLessThanOrEqual(0);
}

async function saved(act: () => Promise<unknown>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return download.suggestedFilename();
}

test.each(SCREENS)("a table, a draft and its check on %s", async (_, options) => {
  server.calls.length = 0;
  server.script = (call) =>
    call.text.includes("60 adults") ? { cut: "{", by: "silence" } : readingAndRuling(call);
  await visit(held.fork(server.env("anthropic")), options);
  await follow("Writing");
  await follow("Tables");
  await page.getByLabel("Columns").fill("sample\ndose");
  await press("See what it costs");
  await page.locator("label:has([name=rows]) + .mistake").waitFor();
  await page.getByLabel("Rows").selectOption("all");
  await press("See what it costs");
  await see("Nothing has been spent");
  expect(await page.locator("textarea[name=named]").isVisible()).toBe(false);
  await page.getByRole("button", { name: "Go ahead" }).dblclick();
  await page.getByText("Reading 2 of 2").waitFor();
  await page.reload();
  await see("Reading 2 of 2");
  await expect.poll(() => server.calls.length).toBe(2);
  await press("Stop");
  await page.getByText("It stopped early").first().waitFor();

  server.script = readingAndRuling;
  await press("Go on reading");
  await press("Go ahead");
  await follow("60 adults");
  await page.locator("#panel mark").first().waitFor();
  await page.keyboard.press("Escape");
  expect(server.calls).toHaveLength(3);
  await page.getByLabel(/Correct it: dose for .*Birk/).click();
  await page.getByRole("textbox", { name: "Your value" }).fill("5 mg");
  await page.keyboard.press("Enter");
  await see("5 mg (corrected by");
  expect(await saved(() => follow("Save for Excel"))).toBe("table-all.csv");

  await follow("Drafts");
  await follow("chapter");
  await page.getByLabel("Citation style").selectOption("vancouver");
  expect(await saved(() => press("Download"))).toBe("chapter-v1.docx");
  await see("nobody1999", "#exported");
  await follow("Statement of AI use");
  await see("For the journal's form");

  await follow("Manuscript check");
  await page.getByLabel("Or paste the text").fill(CHAPTER);
  server.script = () => ({ status: 402 });
  await press(/^Check$/);
  await press("Go ahead");
  await page.getByText("It stopped early").first().waitFor();
  server.script = readingAndRuling;
  await press("Go on");
  await see("1. Overstated");
  expect(await saved(() => follow("Save the report"))).toBe("pasted-text-report.md");

  await press("More");
  await page.locator("#more").getByRole("link", { name: "What to read next" }).click();
  await page.getByText("Cited by 1 work").first().click();
  await see("Straw keeps beds moist");
});
