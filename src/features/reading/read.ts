import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { isExportedConversation } from "../../kernel/disclosure/quoted-turns.ts";
import { legible } from "../../kernel/disclosure/reading.ts";
import { textNamed } from "../../kernel/library/work-names.ts";
import { operation, type Surface } from "../../kernel/operations/operation.ts";
import { readerAt } from "../../kernel/operations/perform.ts";
import { optionsIn } from "../../kernel/operations/slash-options.ts";
import { offerToLook } from "./look.ts";
import { openWork, type Stretch, stretchOf, Wanted, WorkName } from "./stretch.ts";
import { contentsOf, contentsText, headingOf, labelled, wordsOf } from "./text.ts";

/** What a person is given at once. It fits in a comment. */
const PART_BYTES = 40_000;
const RANGE = /^doc:[0-9a-f]+#(\d{1,15})-(\d{1,15})$/;
const PARTS = ["page", "section", "table", "figure"] as const;
const PLAIN_PART =
  /^(?<work>.+?),? (?:(?<name>pages?|pp?\.|section|table|figure|fig\.) ?(?<=[ .])(?<value>.+)|outline)$/is;

export const read = operation({
  name: "read",
  does: "gives a held work's own text: the whole, or one page, section, table or figure; or its outline",
  returns:
    "`{work, text, pointer, next}`; `next` is `null`, or the pointer of the rest, to give as WORK. With `--outline`, also `{sections, tables, figures}`",
  needs: "reader",
  sees: "holdings",
  input: z.object({
    work: WorkName,
    ...Wanted.shape,
    outline: z.boolean().optional().describe("only list its sections, tables and figures"),
  }),
  run(context, { work: name, outline, ...wanted }) {
    const { library, surface, room = PART_BYTES } = context;
    const reader = readerAt(context);
    const source = textNamed(library, name);
    if (surface === "mcp" && isExportedConversation(library.state, source.copy.id))
      throw new CarrelError(
        "not-allowed",
        "That work is a conversation.",
        "If your role may see it, `read_passage` gives it.",
      );
    const [, start, end] = RANGE.exec(name) ?? [];
    const range = start ? { start: Number(start), end: Number(end) } : null;
    const work = openWork(library, source, reader);
    const stretch = stretchOf(work, outline ? {} : wanted, outline ? Number.POSITIVE_INFINITY : room, range);
    const contents = outline ? contentsOf(library, work, reader) : null;
    const text = contents ? contentsText(contents) : wordsOf(library, stretch, reader);
    return { stretch, contents, text, heading: legible(headingOf(library, stretch)) };
  },
  json: ({ stretch: { pointer, rest, note }, contents, text, heading }) => ({
    work: heading,
    text,
    pointer,
    next: rest?.pointer ?? null,
    ...(note && { note }),
    ...contents,
  }),
  text: ({ stretch, text, heading }, { surface }) =>
    paragraphs(
      `**${plain(heading)}**`,
      stretch.note && `*${stretch.note}*`,
      text,
      readingOn(stretch, surface),
    ),
  labelled: ({ stretch, contents, text, heading }, sources, { library, takesPictures }) =>
    contents
      ? [`${heading}\n\n${text}`]
      : [...labelled(library, stretch, sources), ...(takesPictures ? offerToLook(stretch) : [])],
  on: {
    cli: { usage: "<work> --page <n> --section <name> --table <n> --figure <n> --outline --from <n>" },
    slash: { takes: "WORK [page N | section NAME | table N | figure N | outline]", input: fromSlash },
    web: { title: "Read" },
    mcp: {},
    tool: {},
  },
});

function readingOn({ rest }: Stretch, surface: Surface): string | null {
  if (!rest) return null;
  const pointer = rest.pointer.replace(/(?<=^doc:\w{12})\w+/, "");
  const ways: Partial<Record<Surface, string>> = {
    slash: code(`/read ${pointer}`),
    web: `[the next part](/read?work=${encodeURIComponent(pointer)})`,
  };
  return `---\n\nThere is more. To read on: ${ways[surface] ?? code(`carrel read "${pointer}"`)}`;
}

/** `/read Vale 2021 table 2`, or the same with options. */
function fromSlash(argument: string): object {
  const { words, options } = optionsIn(argument, [...PARTS, "from", "outline"]);
  const asked =
    Object.keys(options).length === 0 && !/["”]$/.test(words) ? PLAIN_PART.exec(words)?.groups : null;
  if (!asked) return { work: words, ...options, outline: "outline" in options };
  const part = PARTS.find((one) => one[0] === asked.name?.[0]?.toLowerCase());
  return { work: asked.work, ...(part ? { [part]: asked.value } : { outline: true }) };
}
