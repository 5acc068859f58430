import { agent } from "../../src/base/core/actor.ts";
import { runtimeOn } from "../../src/features.ts";
import type { Library } from "../../src/kernel/library/library.ts";
import { openLibrary } from "../../src/kernel/library/locate.ts";
import type { Tuple } from "../../src/kernel/map/tuple.ts";
import { begin, fileEdge } from "../../src/kernel/proposals/proposing.ts";
import type { Cli } from "./cli.ts";

const SCRIBE = agent("scribe");

export async function opened<Result>(cli: Cli, work: (library: Library) => Promise<Result>): Promise<Result> {
  const library = await openLibrary(cli.dir, runtimeOn({ env: cli.env, now: () => new Date(cli.time) }));
  return work(library).finally(() => library.close());
}

/** Records a proposal of edges, each written `subject operator object [mechanism]`, and returns its number. */
export function propose(cli: Cli, ...edges: string[]): Promise<string> {
  return proposeQuoting(cli, ["0-5"], edges);
}

/** The same, with these ranges of “So it seems.” as each edge's evidence. */
export function proposeQuoting(cli: Cli, ranges: string[], edges: string[]): Promise<string> {
  const tuples = edges.map((edge): Tuple => {
    const [subject = "", operator = "", object = "", mechanism = null] = edge.split(" ");
    return { subject, operator, object, mechanism };
  });
  const reason = "To have a map";
  return opened(cli, (library) =>
    library.append({ subject: "Propose edges", actor: SCRIBE, reason }, (draft, time) => {
      const conversation = draft.conversation(
        { title: "Notes", template: "default", version: 1, overrides: {} },
        SCRIBE,
      );
      const turn = draft.turn({
        conversation,
        kind: "reply",
        text: "So it seems.",
        actor: agent("performer"),
      });
      for (const code of new Set(tuples.flatMap(({ subject, object }) => [subject, object])))
        draft.add({ type: "node.proposed", node: { code, label: code, aliases: [] } });
      const proposing = begin(
        { draft, view: library, time, actor: SCRIBE },
        { kind: "edges", title: "Edges", reason },
      );
      for (const tuple of tuples)
        fileEdge(proposing, tuple, {
          conversation,
          pointers: ranges.map((range) => `turn:${turn}#${range}`),
        });
      return String(proposing.proposal);
    }),
  );
}
