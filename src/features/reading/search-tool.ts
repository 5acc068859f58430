import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import { waitingNotice } from "../../kernel/library/view.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { Search } from "../../kernel/search/search.ts";
import { keptTo, Works } from "../search/in-works.ts";

const HITS = 8;

/** Search, as a model in a conversation has it. Unlike `carrel search`, it can write nothing. */
export const searchTool = operation({
  name: "search",
  does: "finds passages by their words: inside named works, in all the holdings, or in past conversations",
  needs: "reader",
  sees: "holdings",
  input: z.object({
    query: z.string().trim().min(1).max(2000),
    work: Works,
    in: z.enum(["holdings", "transcript"]).optional().describe("transcript is past conversations"),
  }),
  async run(
    { library, search = new Search(library), sights = [], room = 0 },
    { query, work, in: place = "holdings" },
  ) {
    if (!sights.includes(place))
      throw new CarrelError("not-allowed", `Your role may not see the ${place}.`, "Answer without it.");
    const hits = await (await keptTo(search, work)).seek(
      query,
      place === "holdings" ? "store" : "transcript",
      HITS,
    );
    let left = room;
    const fitting = hits.filter(({ text }, at) => {
      left -= Buffer.byteLength(text);
      return at === 0 || left >= 0;
    });
    return { pointers: fitting.map(({ pointer }) => pointer), cut: hits.length - fitting.length };
  },
  labelled: ({ pointers, cut }, sources, { library }) => [
    ...pointers.flatMap((pointer) => sources.show(pointer)),
    paragraphs(
      pointers.length === 0 && paragraphs("Nothing has those words.", waitingNotice(library)),
      cut > 0 && `There was no room for ${cut} more.`,
    ),
  ],
  on: { tool: {} },
});
