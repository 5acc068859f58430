import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { personalNodes } from "../../kernel/disclosure/personal.ts";
import { EVERY_CONVERSATION, within } from "../../kernel/disclosure/personal-turns.ts";
import { OFFLINE } from "../../kernel/library/governance/binding.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { readerAt } from "../../kernel/operations/perform.ts";
import { optionsIn } from "../../kernel/operations/slash-options.ts";
import type { LocalCall } from "../../kernel/search/embeddings/meaning.ts";
import { retractedNamed, retractedText } from "../../kernel/search/retracted-works.ts";
import type { Hit, Search } from "../../kernel/search/search.ts";
import { SCOPES } from "../../kernel/search/words-index.ts";
import { keptTo, searchOf, Works } from "./in-works.ts";
import { bytesAt } from "./look-up.ts";

const Query = z.string().trim().min(1);

export const search = operation({
  name: "search",
  does: "searches the holdings, past conversations and the map",
  returns:
    "`{hits: [{pointer, name, text, score}]}`, with `retracted` when the words name a retracted work, " +
    "and `models`, the hash of each local model by its name, when any took part",
  needs: "library",
  sees: "holdings",
  input: z.object({
    query: z.union([Query, z.array(Query)]),
    in: z.enum(SCOPES).optional().describe("search only one of them"),
    work: Works,
    limit: z.int().min(1).default(10).describe("the most hits"),
  }),
  async run(context, { query, in: asked, work, limit }) {
    const scope = work ? "store" : asked;
    const { library, surface, model } = context;
    const queries = [query].flat();
    const notices: string[] = [];
    const tell = (notice: string): unknown =>
      surface === "slash" ? notices.push(notice) : context.warn(notice);
    const models: LocalCall["models"] = {};
    const called = (call: LocalCall): unknown => Object.assign(models, call.models);
    const index = await keptTo(await searchOf(library, tell, called), work);
    const seek = async (search: Search, wordings: string[]): Promise<Hit[][]> => {
      // A slash command is a turn, which must not wait.
      if (surface !== "slash" && scope !== "map") await search.meaning?.catchUp(scope && [scope]);
      await search.meaning?.expect(wordings);
      const rankings: Hit[][] = [];
      for (const words of wordings)
        rankings.push(await (scope ? search.seek(words, scope, limit) : search.seekEverywhere(words, limit)));
      return rankings;
    };
    const isHosted =
      surface === "cli" &&
      !work &&
      (scope ?? "store") === "store" &&
      model !== OFFLINE &&
      library.main.rules.settings().embeddings;
    const service = isHosted ? await import("../embeddings/search-by-meaning.ts") : null;
    const rankings = service
      ? await service.withService(context, queries, (meaning, wordings) => seek(index.by(meaning), wordings))
      : await seek(index, queries);
    const found = queries.map((words, place) => ({
      words,
      hits: rankings[place] ?? [],
      retracted: (scope ?? "store") === "store" ? retractedNamed(library, words) : [],
    }));
    return { isBatch: Array.isArray(query), found, notices, models };
  },
  json({ isBatch, found, models }) {
    const listed = found.map(({ hits, retracted }) => ({
      hits: hits.map(({ pointer, name, text, score, restsOn }) => ({ pointer, name, text, score, restsOn })),
      ...(retracted.length > 0 && { retracted }),
      ...(Object.keys(models).length > 0 && { models }),
    }));
    return isBatch ? listed : listed[0];
  },
  async text({ isBatch, found, notices }, context, { in: scope, work }) {
    const { hitsText } = await import("./hits.ts");
    const sections = found.map(({ words, hits, retracted }) =>
      paragraphs(
        isBatch && `# ${plain(words)}`,
        retractedText(retracted),
        (hits.length > 0 || retracted.length === 0) &&
          hitsText(context.library, words, hits, readerAt(context)),
      ),
    );
    const isVeiling =
      !work && (scope ?? "transcript") === "transcript" && personalNodes(context.library).length > 0;
    return paragraphs(...sections, ...notices, isVeiling && "Turns about personal matters are not searched.");
  },
  on: {
    cli: {
      usage: "[query] --in <scope> --work <works> --limit <n>",
      batch: { field: "query", wanted: "the words to search for" },
      light: true,
    },
    slash: {
      takes: "WORDS [--work WORKS]",
      input(argument) {
        const { words, options } = optionsIn(argument, ["work", "in"]);
        return { query: words, limit: 8, ...options };
      },
    },
  },
});

export const show = operation({
  name: "show",
  does: "prints the exact bytes at a pointer",
  returns: "the bytes",
  needs: "library",
  input: z.object({
    pointer: z.string().describe("such as turn:t12, or doc:<id>#120-188"),
    personal: z.boolean().optional().describe("show it even if it is a turn about a personal matter"),
  }),
  run: ({ library }, { pointer, personal }) =>
    bytesAt(library, pointer, within(library, personal ? EVERY_CONVERSATION : undefined)),
  text: (bytes) => bytes,
  on: { cli: { usage: "<pointer> --personal", light: true } },
});
