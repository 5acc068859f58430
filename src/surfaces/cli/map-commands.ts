import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type * as Queries from "../../features/map/queries.ts";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";

const FORMATS: Queries.ExportFormat[] = ["mermaid", "graphml", "json-ld"];
const NODE = "a label, code or alias; put several words in quotes";

interface Options {
  asOf?: string;
  limit: number;
  operator?: string;
  anyDirection?: boolean;
  personal?: boolean;
  reason?: string;
  format: Queries.ExportFormat;
}

const load = (): Promise<typeof Queries> => import("../../features/map/queries.ts");

export function mapCommands(program: Command, context: Context): void {
  const { terminal } = context;
  const map = program.command("map").description("read, query and export the approved map");
  const query = (name: string, description: string): Command =>
    map
      .command(name)
      .description(description)
      .option("--as-of <commit>", "as it was at a commit of approved main");
  const show = ({ value, text }: Queries.MapAnswer<unknown>): Promise<void> =>
    terminal.result(value, () => text);
  const answer = (
    { asOf }: Options,
    ask: (queries: typeof Queries, edition: Queries.Edition) => Queries.MapAnswer<unknown>,
  ): Promise<void> =>
    context.withLibrary(async (library) => {
      const queries = await load();
      await show(await queries.asOf(library, asOf, (edition) => ask(queries, edition)));
    });

  query("list", "list its edges").action((options: Options) =>
    answer(options, ({ mapList }, edition) => mapList(edition)),
  );

  query("read", "read edges with their evidence")
    .argument("[numbers...]", "such as 42 45-47; all by default")
    .addOption(
      new Option("--personal", "decode personal edges, waiting ones too; this is recorded").conflicts("asOf"),
    )
    .option("--reason <text>", "with --personal: why, for the record")
    .action((numbers: string[], options: Options) =>
      options.personal
        ? context.withLibrary(async (library) =>
            show(await (await load()).mapDecode(library, numbers, options.reason)),
          )
        : answer(options, ({ mapRead }, edition) => mapRead(edition, numbers)),
    );

  query("search", "find edges by the words of their nodes and mechanisms")
    .argument("<words...>")
    .option("--limit <n>", "the most edges", wholeNumber(1), 10)
    .action((words: string[], options: Options) =>
      answer(options, ({ mapSearch }, edition) => mapSearch(edition, words.join(" "), options.limit)),
    );

  query("neighbours", "list the edges at a node, and what follows from them")
    .alias("neighbors")
    .argument("<node...>", "a label, code or alias")
    .option("--operator <name>", "follow only this operator")
    .action((node: string[], options: Options) =>
      answer(options, ({ mapNeighbours }, edition) =>
        mapNeighbours(edition, node.join(" "), options.operator),
      ),
    );

  query("path", "find a shortest path from one node to another")
    .argument("<from>", NODE)
    .argument("<to>", NODE)
    .option("--operator <name>", "follow only this operator")
    .option("--any-direction", "also cross edges backwards")
    .action((from: string, to: string, options: Options) =>
      answer(options, ({ mapPath }, edition) => mapPath(edition, from, to, options)),
    );

  query("span", "rank edges by how far apart their nodes' Dewey numbers are")
    .option("--limit <n>", "the most edges", wholeNumber(1), 20)
    .action((options: Options) => answer(options, ({ mapSpan }, edition) => mapSpan(edition, options.limit)));

  query("disagreements", "list the contradictions whose sides come from different people").action(
    (options: Options) => answer(options, ({ mapDisagreements }, edition) => mapDisagreements(edition)),
  );

  map
    .command("blast-radius")
    .description("list every edge, reply and artifact that leaned on an edge or a work")
    .argument("<target...>", "an edge's number, or a work's DOI, file name or title")
    .action((target: string[], options: Options) =>
      answer(options, ({ mapBlastRadius }, edition) => mapBlastRadius(edition, target.join(" "))),
    );

  map
    .command("import")
    .description("propose the edges in v1 or v2 files that were made elsewhere (administrators only)")
    .argument("<paths...>", "files or folders")
    .requiredOption("--reason <text>", "why, for the record")
    .action((paths: string[], { reason }: { reason: string }) =>
      context.withSession(async (session) => {
        const { mapImport } = await import("../../features/curation/import/import.ts");
        const answer = await mapImport(
          session,
          paths.map((path) => resolve(context.cwd, path)),
          reason,
        );
        await show(answer);
        if (answer.value.files.every(({ outcome }) => outcome === "refused")) context.exitCode = 2;
      }),
    );

  query("export", "print the map for another program")
    .addOption(new Option("--format <format>", "the file format").choices(FORMATS).default("mermaid"))
    .action(({ format, asOf: commit }: Options) =>
      context.withLibrary(async (library) => {
        const { asOf, mapExport } = await load();
        const text = await asOf(library, commit, (edition) => mapExport(edition, format));
        if (terminal.json) await show({ value: { format, text }, text });
        else terminal.streams.stdout.write(text);
      }),
    );
}
