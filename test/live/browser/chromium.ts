import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";

const AXE: string = createRequire(import.meta.url)("axe-core").source;

export function launch(): Promise<Browser> {
  const places = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const executablePath = places.find((path) => existsSync(path));
  if (!executablePath) throw new Error("These tests need chromium on the PATH.");
  return chromium.launch({ executablePath, args: ["--disable-quic", "--disable-background-networking"] });
}

/** What axe rates as serious or critical, and whether the page is wider than its window. */
export async function barriersOn(page: Page): Promise<string[]> {
  await page.evaluate(AXE);
  return page.evaluate(`axe.run({ preload: false }).then(({ violations }) => [
    ...violations
      .filter(({ impact }) => ["serious", "critical"].includes(impact))
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ": " + html.slice(0, 120))),
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []),
  ])`);
}
