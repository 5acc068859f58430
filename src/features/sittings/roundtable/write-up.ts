import { z } from "zod";
import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../../base/core/words.ts";
import { Page } from "../engine/page.ts";
import { type Heard, isPresent } from "../engine/said.ts";
import { type Gist, synthesis } from "../engine/synthesis.ts";
import { benchOf, verdictOn } from "./minutes.ts";
import { sidesAsHeard } from "./sides.ts";
import type { Table } from "./table.ts";
import type { Talk } from "./talk.ts";
import { talkAsHeard } from "./turn.ts";

const Written = z.object({
  sections: z.array(z.object({ heading: z.string(), text: z.string() })).describe("One for each heading."),
});
type Written = z.infer<typeof Written>;

/** The half page, and any written result that the format has. That one's headings are the cast's, and its words the writer's. */
export async function writeUp(table: Table, talk: Talk): Promise<{ gist: Heard<Gist>; page: Page | null }> {
  const { sitting, cast } = table;
  const kind = table.format.result;
  const outline = Object.entries((kind && cast.results[kind]) || {});
  const headings = outline.map(([heading]) => heading);
  const under = ({ sections }: Written, heading: string): string =>
    sections.find((section) => section.heading === heading)?.text.trim() ?? "";

  const material = [
    ...table.memoryFor(cast.writer),
    ...sidesAsHeard(table.sides, table.nameOf),
    ...talkAsHeard(sitting.view, talk.turns),
    `# How it ended\n\n${verdictOn(table, talk.standing)}\n\n`,
  ];
  const [writer, bench, prompt] = [table.seatOf(cast.writer), benchOf(table, talk), "roundtable-result"];
  const gives = "what the talk came to. Add nothing of your own.";
  if (!kind) {
    const question = synthesis(sitting, bench, gives, { prompt, shape: z.object({}), material });
    return { gist: await sitting.ask("result", writer, question), page: null };
  }
  const heard = await sitting.ask(
    "result",
    writer,
    synthesis(sitting, bench, gives, {
      prompt,
      shape: Written,
      material: [
        ...material,
        `# The ${kind} to write\n\n${outline.map(([heading, holds]) => `- ${heading}: ${holds}\n`).join("")}`,
      ],
      check: (written) =>
        written.sections.length === headings.length && headings.every((heading) => under(written, heading))
          ? null
          : `Write something under each of these headings, once, and under no other: ${series(headings)}.`,
      say: (written) => paragraphs(...headings.map((heading) => under(written, heading))),
    }),
  );

  const page = new Page(sitting.view).heading(`The ${kind}`);
  if (!isPresent(heard)) return { gist: heard, page: page.speech(heard) };
  page.frame(`Written by ${plain(heard.seat.name)} · ${page.modelOf(heard)}`);
  for (const heading of headings)
    page.frame(`**${plain(heading)}**`).excerpt(heard, under(heard.answer, heading));
  return { gist: heard, page };
}
