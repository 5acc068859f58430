import { misuse } from "../../base/core/errors.ts";
import { code } from "../../base/core/markdown-text.ts";
import {
  edgesAndReason,
  type SlashCommand,
  splitFirst,
  whereToDecide,
} from "../../kernel/operations/slash-command.ts";
import { CASE_FIELDS, proposeAmendment } from "./propose.ts";
import { AmendmentKind } from "./record.ts";
import { type Fields, SUBJECTS } from "./subjects.ts";

/** Reads `NAME heading: words heading: words`. The words may hold anything, so only a heading's first use counts. */
function readHeadings(text: string, headings: string[]): { name: string; fields: Fields } {
  const lead = text.includes("\n") ? String.raw`^[ \t]*(?:[-*][ \t]+)?` : String.raw`(?:^|[;\s]\s*)`;
  const marks = [
    ...text.matchAll(new RegExp(String.raw`${lead}\**(${headings.join("|")})\**:\**`, "gim")),
  ].filter(
    (mark, place, all) =>
      all.findIndex((other) => other[1]?.toLowerCase() === mark[1]?.toLowerCase()) === place,
  );
  const fields = marks.map((mark, place) => [
    mark[1]?.toLowerCase(),
    text.slice(mark.index + mark[0].length, marks[place + 1]?.index).trim(),
  ]);
  return {
    name: text.slice(0, marks[0]?.index).trim().split("\n")[0]?.trim() ?? "",
    fields: Object.fromEntries(fields),
  };
}

export const propose: SlashCommand = {
  name: "propose",
  takes: "operator|node|role NAME",
  does: "proposes an addition to the library's rules; with only a name, it shows the lines to fill in",
  run({ worker: { library }, argument, turn }) {
    const [first, rest] = splitFirst(argument);
    const kind = AmendmentKind.safeParse(first.toLowerCase()).data;
    if (!kind) throw misuse(propose, "Say what kind of thing to add.");
    const { name, fields } = readHeadings(rest, Object.keys({ ...CASE_FIELDS, ...SUBJECTS[kind].fields }));
    return (draft) => {
      const calling = /\d/.test(fields.edges ?? "")
        ? edgesAndReason(propose, draft.state, fields.edges ?? "").edges
        : [];
      const edges = calling.map(({ hash }) => hash);
      const proposal = proposeAmendment(draft, library, { kind, name, fields, edges, actor: turn.actor });
      return `The ${kind} ${code(name)} is proposed, with its case. ${whereToDecide(library, proposal)}`;
    };
  },
};
