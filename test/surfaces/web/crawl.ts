import { expect } from "vitest";
import type { Bench } from "../../support/workbench.ts";

/** Two addresses of one shape lead to the same kind of page. */
function shapeOf({ pathname, searchParams }: URL): string {
  return `${pathname}?${[...searchParams.keys()].sort()}`;
}

/** The pages that links lead to, by address, with a few of each shape. */
export async function crawl(bench: Bench, starts: string[]): Promise<Map<string, string>> {
  const [pages, shapes] = [new Map<string, string>(), new Map<string, number>()];
  const waiting = new Map(starts.map((path) => [path, "the start"]));
  const anchors = new Map<string, string>();
  for (const [path, from] of waiting) {
    const response = await bench.get(path);
    const text = await response.text();
    expect.soft(response.status, `${path}, from ${from}`).toBe(200);
    if (!response.headers.get("content-type")?.includes("html")) continue;
    pages.set(path, text);
    for (const [, href = ""] of text.matchAll(/<a [^>]*?href="([^"]*)"/g)) {
      const url = new URL(
        href.replace(/&(amp|#x26);/g, "&").replace(/&#(39|x27);/g, "'"),
        bench.origin + path,
      );
      const [next, alike] = [url.pathname + url.search, shapes.get(shapeOf(url)) ?? 0];
      if (url.origin !== bench.origin) continue;
      if (url.hash) anchors.set(next + url.hash, path);
      if (waiting.has(next) || alike >= 3) continue;
      shapes.set(shapeOf(url), alike + 1);
      waiting.set(next, path);
    }
  }
  for (const [address, from] of anchors) {
    const [path = "", id] = address.split("#");
    expect.soft(pages.get(path)?.includes(`id="${id}"`) ?? true, `${address}, from ${from}`).toBe(true);
  }
  return pages;
}
