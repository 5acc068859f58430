import { type Command, Option } from "commander";
import { plain } from "../../base/core/markdown-text.ts";
import type { Hit } from "../../kernel/search/search.ts";
import type { Scope } from "../../kernel/search/words-index.ts";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";

const SCOPES: Scope[] = ["store", "transcript", "map"];

export function readingCommands(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("search")
    .description("search the holdings, past conversations and the map")
    .argument("[query]")
    .addOption(new Option("--in <scope>", "search only one of them").choices(SCOPES))
    .option("--limit <n>", "the most hits", wholeNumber(1), 10)
    .option("--batch <file>", "search for each line of a file")
    .action(async (query: string | undefined, options: { in?: Scope; limit: number; batch?: string }) => {
      const queries = await context.oneOrBatch(query, options.batch, "the words to search for");
      await context.withLibrary(async (library) => {
        const search = new (await import("../../kernel/search/search.ts")).Search(library);
        const { withoutPersonalNames } = await import("../../kernel/disclosure/personal.ts");
        const { OFFLINE } = await import("../../kernel/library/governance/binding.ts");
        const find = (words: string, limit: number): Hit[] =>
          options.in ? search.find(words, options.in, limit) : search.findEverywhere(words, limit);
        const byMeaning =
          (options.in ?? "store") === "store" &&
          context.model !== OFFLINE &&
          library.main.rules.settings().embeddings;
        const fused = async (): Promise<Hit[][]> => {
          const session = await (await import("../../kernel/operations/session.ts")).sessionIn(library);
          const { searchByMeaning } = await import("../../features/embeddings/search-by-meaning.ts");
          const { hits, notice } = await searchByMeaning(
            session,
            search,
            { queries, limit: options.limit },
            find,
          );
          if (notice) terminal.warn(notice);
          return hits;
        };
        const rankings = byMeaning ? await fused() : queries.map((words) => find(words, options.limit));
        const found = queries.map((words, place) => ({ words, hits: rankings[place] ?? [] }));
        const values = found.map(({ hits }) => ({
          hits: hits.map(({ pointer, name, text, score }) => ({
            pointer,
            name,
            text: withoutPersonalNames(library, text),
            score,
          })),
        }));
        await terminal.result(options.batch ? values : values[0], async () => {
          const { hitsText } = await import("../../features/search/hits.ts");
          const heading = (words: string): string => (options.batch ? `# ${plain(words)}\n\n` : "");
          return found
            .map(({ words, hits }) => heading(words) + hitsText(library, words, hits, { quoteTurns: true }))
            .join("\n\n");
        });
      });
    });

  program
    .command("show")
    .description("print the exact bytes at a pointer")
    .argument("<pointer>", "such as turn:t12, or doc:<id>#120-188")
    .action((pointer: string) =>
      context.withLibrary(async (library) => {
        const { bytesAt } = await import("../../features/search/look-up.ts");
        terminal.streams.stdout.write(await bytesAt(library, pointer));
      }),
    );
}
