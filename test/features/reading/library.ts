import type { Files } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";

const note = (title: string, authors: string, year: string, body: string): string =>
  `---\ntitle: "${title}"\nauthors: [${authors}]\n${year}\nspecies: paper\n---\n\n${body}\n`;

export const ABSTRACT = "Frost raised the price of wool. ".repeat(8).trim();
export const LONG = Array.from(
  { length: 900 },
  (_, day) => `On day ${day} the flock grazed the café meadow.`,
);

export const PAPERS: Files = {
  "wool.md": note(
    "Wool, frost and price",
    "Nora Vale, Tom Reed",
    "year: 2021\ndoi: 10.5555/wool.1",
    `## Abstract\n\n${ABSTRACT}\n\nKeywords: wool\n\n` +
      "## Results\n\nFleeces weighed 3 kg.\n\nTable 1. Prices\n\n| year | price |\n| --- | --- |\n| 1890 | 12 |\n\n<!-- a hidden remark -->",
  ),
  "salt.md": note(
    "Salt and frost",
    "Tom Reed, Nora Vale",
    "year: 2021",
    "Frost never stopped the salt carts.",
  ),
  "flock.md": note("A flock's diary", "Ada Moss", "year: 2015", LONG.join("\n\n")),
  "undated.md": "# Frost in the orchard\n\nFrost took the blossom.\n",
  "tides.pdf": pdfOf(
    [
      "# Tides of the Northern Shore\n\nThe tide rose through the whole of the spring, and the keepers wrote its height down.",
      "The ebb left the harbour dry for nine hours on each of those days, as the keepers noted.",
    ],
    { labels: "0 << /S /D /St 520 >>" },
  ),
};
