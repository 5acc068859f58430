import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { giteaAddress } from "../../../src/base/forge/address.ts";
import { paged } from "../../../src/features/front-page/pages.ts";
import { written } from "../../../src/features/upgrade/merge-file.ts";
import { mergeHome } from "../../../src/features/upgrade/merge-home.ts";
import { directionsFor, withDirections } from "../../../src/kernel/library/home-page.ts";

const HOME = readFileSync(packagePath("library-skeleton", "README.md"), "utf8");
const MANUAL = "# A Carrel library\n\nEvery file is text.\n\n## Verifying it\n\nRun five steps.\n";
const at = (url: string): string => withDirections(HOME, directionsFor(giteaAddress(url)));
const merged = (given: string, yours: string, ours: string): unknown => {
  const file = mergeHome({ given, yours, ours }, { take: false, isSound: () => true });
  return file.conflicts.length > 0 ? file.conflicts : written(file);
};

describe("the home", () => {
  test("is short, and has commands in a folder and links on a forge", () => {
    expect(HOME.split(/\s+/).length).toBeLessThan(200);
    expect(HOME.match(/\]\([^)]+\)/g)).toEqual(["](FORMAT.md)"]);
    expect(at("https://example.org/git/ada/notes")).toContain(
      "(https://example.org/git/ada/notes/_upload/main/store/inbox)",
    );
    expect(at("https://example.org/ada/notes")).not.toContain("carrel say");
  });

  test("replaces the manual that an older library opens on, and keeps what she wrote there", () => {
    expect(merged(MANUAL, MANUAL.replaceAll("\n", "\r\n"), HOME)).toBe(HOME);
    const hers = `${MANUAL.replace("A Carrel library", () => "Sleep, $& all").replace("five", "my")}\nAsk Bob first.\n`;
    expect(merged(MANUAL, hers, HOME)).toBe(
      `${HOME.replace("A Carrel library", () => "Sleep, $& all")}\n## Your notes\n\nRun my steps.\n\nAsk Bob first.\n`,
    );
  });

  test("follows a library to a new address, with no conflict", () => {
    const [old, moved] = [at("https://example.org/ada/old"), at("https://example.org/ada/new")];
    expect(merged(HOME, `${old}\nMine.\n`, moved)).toBe(`${moved}\nMine.\n`);
  });
});

test("a long list goes on over pages that lead to each other, and loses no line", () => {
  const lines = Array.from({ length: 501 }, (_, place) => `Work ${place}`);
  const pages = paged({ name: "catalogue", title: "The catalogue", opening: "", lines });
  expect(pages.map(({ path }) => path)).toEqual(["catalogue.md", "catalogue-2.md", "catalogue-3.md"]);
  expect(pages.flatMap(({ text }) => text.match(/Work \d+/g))).toEqual(lines);
  expect(pages[1]?.text).toContain("3 pages: [1](catalogue.md) · **2** · [3](catalogue-3.md)");
});
