import type { APIResponse, Browser, BrowserContextOptions, Page, Route } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import type { Machine } from "../../../src/base/core/machine.ts";
import type { Cli } from "../../support/cli.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";
import { barriersOn, launch } from "./chromium.ts";

export const SCREENS: [string, BrowserContextOptions][] = [
  ["a desk", { viewport: { width: 1280, height: 800 } }],
  ["a phone, in the dark", { viewport: { width: 375, height: 667 }, colorScheme: "dark", hasTouch: true }],
];

let browser: Browser;
export let bench: Bench;
export let page: Page;
/** Dialogs, errors, breaches of the content security policy, and requests to anywhere else. */
let mishaps: string[];

/** A file of browser tests calls this once. */
export function inBrowser(): void {
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser.close());
  afterEach(async () => {
    // The page goes first, or it would report what it was still loading as lost.
    await page.context().close();
    await bench.close();
    expect(mishaps).toEqual([]);
  });
}

export async function visit(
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
  page.on(
    "request",
    (request) => new URL(request.url()).origin === bench.origin || mishaps.push(request.url()),
  );
  token = new URL(bench.link).searchParams.get("token");
  await page.goto(bench.link);
}

let token: string | null;

/** Makes a held request from outside the browser, which does not lend its password. */
export function fetchFor(route: Route): Promise<APIResponse> {
  const authorization = `Basic ${btoa(`carrel:${token}`)}`;
  return route.fetch({ headers: { ...route.request().headers(), authorization } });
}

export async function send(text: string): Promise<void> {
  await page.getByLabel("Your message").fill(text);
  await page.getByRole("button", { name: "Send" }).click();
}

export async function dropIn(name: string, bytes: Buffer): Promise<void> {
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

export const follow = (name: string | RegExp) => page.getByRole("link", { name }).first().click();
export const press = (name: string | RegExp) => page.getByRole("button", { name }).first().click();

/** Waits for some words, and holds the page that shows them to axe. */
export async function see(words: string | RegExp, within = "main"): Promise<void> {
  await page.locator(within).getByText(words).first().waitFor();
  expect(await barriersOn(page)).toEqual([]);
}
