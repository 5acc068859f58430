import { z } from "zod";
import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../../base/core/words.ts";
import { Page } from "../engine/page.ts";
import { isPresent } from "../engine/said.ts";
import { verdictOn } from "./minutes.ts";
import { sidesAsHeard } from "./sides.ts";
import type { Table } from "./table.ts";
import type { Talk } from "./talk.ts";
import { talkAsHeard } from "./turn.ts";

const Written = z.object({
  sections: z.array(z.object({ heading: z.string(), text: z.string() })).describe("One for each heading."),
});
type Written = z.infer<typeof Written>;

/** The format's written result, such as a briefing. Its headings are the cast's, and its words the writer's. */
export async function writeUp(table: Table, talk: Talk, kind: string): Promise<Page> {
  const { sitting, cast } = table;
  const outline = Object.entries(cast.results[kind] ?? {});
  const headings = outline.map(([heading]) => heading);
  const under = ({ sections }: Written, heading: string): string =>
    sections.find((section) => section.heading === heading)?.text.trim() ?? "";

  const heard = await sitting.ask("result", table.seatOf(cast.writer), {
    prompt: "roundtable-result",
    shape: Written,
    material: [
      ...table.memoryFor(cast.writer),
      ...sidesAsHeard(table.sides, table.nameOf),
      ...talkAsHeard(sitting.view, talk.turns),
      `# How it ended\n\n${verdictOn(table, talk.standing)}\n\n`,
      `# The ${kind} to write\n\n${outline.map(([heading, holds]) => `- ${heading}: ${holds}\n`).join("")}`,
    ],
    check: (written) =>
      written.sections.length === headings.length && headings.every((heading) => under(written, heading))
        ? null
        : `Write something under each of these headings, once, and under no other: ${series(headings)}.`,
    say: (written) => paragraphs(...headings.map((heading) => under(written, heading))),
  });

  const page = new Page(sitting.view).heading(`The ${kind}`);
  if (!isPresent(heard)) return page.speech(heard);
  page.frame(`Written by ${plain(heard.seat.name)} · ${page.modelOf(heard)}`);
  for (const heading of headings)
    page.frame(`**${plain(heading)}**`).excerpt(heard, under(heard.answer, heading));
  return page;
}
