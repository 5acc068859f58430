import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { z } from "zod";
import type { Cli } from "../../support/cli.ts";

const FOLDER = join(import.meta.dirname, "../../cases");
const Strings = z.array(z.string());

const Case = z.strictObject({
  files: Strings.min(1),
  kind: z.string(),
  look_at: z.enum(["access copy", "add", "say", "search", "export bibtex", "import, then export c1"]),
  words: z.string().default(""),
  must: Strings.default([]),
  must_one_of: Strings.optional(),
  must_not: Strings.default([]),
  right: z.string().optional(),
});
type Case = z.infer<typeof Case>;

/** The files that were once misread. Those about writing a bibliography are not yet read rightly. */
export const CASES = z.array(Case).parse(JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8")));

export function needsOcr({ kind }: Case): boolean {
  return kind === "scanned-pages-unread";
}

/** Gives a case's files to a library with nothing in it, and compares what comes out with the right reading. */
export async function expectReadRightly(cli: Cli, row: Case): Promise<void> {
  const text = spaced(await outputOf(cli, row));
  for (const words of row.must) expect(text, row.right).toContain(spaced(words));
  for (const words of row.must_not) expect(text, row.right).not.toContain(spaced(words));
  const choices = row.must_one_of?.map(spaced);
  if (choices)
    expect(
      choices.some((words) => text.includes(words)),
      `one of ${choices.join(", ")} in:\n${text}`,
    ).toBe(true);
}

async function outputOf(cli: Cli, { files, look_at: place, words }: Case): Promise<string> {
  const paths = files.map((file) => join(FOLDER, file));
  if (place === "import, then export c1")
    return (await cli.text("import", ...paths)) + (await cli.text("export", "c1"));
  const added = await cli.text("add", ...paths, "--merge");
  if (place === "add") return added;
  if (place === "export bibtex") return cli.text("export", "bibtex");
  if (place !== "access copy") return cli.text(place, words);
  const copies = cli.git("ls-files", "store/access/*/*").split("\n").filter(Boolean);
  expect(copies, added).toHaveLength(files.length);
  return copies.map((path) => readFileSync(join(cli.dir, path), "utf8")).join("\n");
}

function spaced(text: string): string {
  return text.replace(/ +/g, " ");
}
