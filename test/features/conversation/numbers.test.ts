import { fromHtml } from "hast-util-from-html";
import { toString as textOf } from "mdast-util-to-string";
import { expect, test } from "vitest";
import { consulting, numbersOf, stageFor } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";

const HERS = String.raw`Is 2*3*4 the size of \(a_1 * b_2\)?`;
const CLAIM = String.raw`Doses of 100~200 mg last 3~5 hours in $\{x_i\}_{i=1}^n$ with a*b*c`;
const SOURCE = String.raw`Mulch of 5*6*7 cm covers $\{y_j\}_{j}$ beds (p<0.05*) [OR = 1.2]`;

const stage = stageFor({ "mulch.md": `# Mulch\n\n${SOURCE}.\n` });

test("her message, a reply, a doubted claim and a cited passage are whole wherever they are shown", async () => {
  const cli = stage.open({
    performer: consulting("mulch beds", `${CLAIM} [S1].`),
    librarian: (call) => ({ json: { evidence: numbersOf(call, "beds"), report: "Beds." } }),
  });
  const times = (text: string, words: string): number => text.split(words).length - 1;
  // A typeset formula carries what was written.
  const wordsOf = (html: string): string =>
    textOf(fromHtml(html.replace(/<math\b.*?<annotation [^>]*>(.*?)<\/annotation>.*?<\/math>/gs, "$1")));
  expect(times(await cli.text("say", HERS), CLAIM)).toBe(2);

  const page = wordsOf(await cli.text("export", "c1", "--format", "html"));
  expect([HERS, CLAIM, SOURCE].map((words) => times(page, words))).toEqual([3, 2, 1]);
  expect(await cli.text("export", "c1")).toMatch(/ \\\(a_1 \* b_2\\\)\?\n.* \$\\\{x_i\\\}_\{i=1\}\^n\$ /s);

  const bench = await benchFor(cli);
  try {
    const chat = wordsOf(await bench.page("/c/c1"));
    // Her message also names the conversation: in the tab, the heading and the list.
    expect([HERS, CLAIM].map((words) => times(chat, words))).toEqual([4, 2]);
    const { hits } = await cli.json<{ hits: { pointer: string }[] }>("search", "beds", "--in", "store");
    const passage = await bench.page(`/passage?at=${encodeURIComponent(hits[0]?.pointer ?? "")}`);
    expect(wordsOf(passage)).toContain(SOURCE);
  } finally {
    await bench.close();
  }
});

test("an offline reply quotes a passage whole", async () => {
  expect(await stage.open().text("--model", "offline", "say", "Which beds does mulch cover?")).toContain(
    SOURCE,
  );
});
