import { fromHtml } from "hast-util-from-html";
import { selectAll } from "hast-util-select";
import { toString as textOf } from "mdast-util-to-string";
import { afterAll, beforeAll, expect, test } from "vitest";
import { plain } from "../../../src/base/core/markdown-text.ts";
import { outbound } from "../../../src/base/forge/outbound.ts";
import { BOLD_BESIDE_PUNCTUATION, DISPLAYED, FORMULAS, SUMS, settingsOf } from "../../support/writings.ts";
import { type Gitea, type Person, startGitea } from "./server.ts";

let gitea: Gitea;
let ada: Person;
beforeAll(async () => {
  gitea = await startGitea();
  ada = await gitea.account("ada");
  await ada.ask("POST", "/user/repos", { name: "sums" });
});
afterAll(() => gitea?.stop());

/** The words of some elements of the page, after Carrel has posted this as a comment's text. */
async function shown(markdown: string, selector = ""): Promise<string[]> {
  const body = outbound(markdown, { secrets: [] });
  const { number } = await ada.ask<{ number: number }>("POST", "/repos/ada/sums/issues", {
    title: "A",
    body,
  });
  const page = fromHtml(await (await fetch(`${gitea.url}/ada/sums/issues/${number}`)).text());
  return selectAll(`.comment-body > .render-content ${selector}`, page).map((node) =>
    textOf(node).replaceAll("\u2060", "").trim(),
  );
}

test.each([...SUMS, ...FORMULAS])("Gitea shows %s whole", async (text) => {
  // Gitea takes the dollar signs off what it is going to typeset.
  const words = FORMULAS.includes(text) ? text.replace(/^\$+|\$+$/g, "") : text;
  const [page = ""] = await shown(settingsOf(text).join("\n\n"));
  expect([page, page.split(words).length - 1, page.match(/end$/gm)?.length]).toEqual([page, 5, 5]);
  expect(await shown(`> So ${plain(text)} end`)).toEqual([`So ${text} end`]);
});

test("Gitea typesets formulas, and takes no price for one", async () => {
  const markdown = `So $x^2$ and $\\{a_i\\}_{i}*b*$ cost $5 or $6.\n\n- So:\n${DISPLAYED[0]?.replace(/^/gm, "  ")}`;
  expect(await shown(markdown, ".language-math")).toEqual([
    "x^2",
    "\\{a_i\\}_{i}*b*",
    DISPLAYED[0]?.slice(3, -3),
  ]);
});

test("Gitea shows emphasis beside Chinese and Japanese punctuation, and a list's own numbers", async () => {
  const markdown = BOLD_BESIDE_PUNCTUATION.map(([text]) => text).join("\n\n");
  expect(await shown(markdown, "strong")).toEqual(BOLD_BESIDE_PUNCTUATION.map(([, bold]) => bold));
  expect(await shown("1998. a\n2004. b\n2010. c", 'ol[start="2004"]')).toEqual(["b"]);
});
