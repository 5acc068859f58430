import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CARREL } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { hyphenated } from "../../base/core/words.ts";
import type { FeatureList } from "../../kernel/feature-list.ts";
import { foundLibrary } from "../../kernel/library/found.ts";
import type { Library } from "../../kernel/library/library.ts";
import { operatorNamed } from "../../kernel/map/legend.ts";
import { codeFor } from "../../kernel/map/node.ts";
import { edgeGist, edgeHash, type Tuple } from "../../kernel/map/tuple.ts";
import { type Session, sessionIn } from "../../kernel/operations/session.ts";
import { proposeEdges } from "../../kernel/proposals/edges.ts";
import { Search } from "../../kernel/search/search.ts";
import { add } from "../holdings/add.ts";
import { merge, openProposals } from "../review/decide.ts";
import { TRIAL_PATH, type Trial, type TrialEdge } from "./trial.ts";

const REASON = "Set up the trial of a codec";

/** Calls `use` with a temporary library that holds the trial's map. It has no keys, and an index of its own. */
export async function inTrialLibrary<Result>(
  features: FeatureList,
  trial: Trial,
  use: (library: Library, conversation: string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "carrel-fidelity-"));
  const machine = { env: { CARREL_HOME: join(folder, "home") }, now: () => new Date(), features };
  let library: Library | undefined;
  try {
    library = await foundLibrary(join(folder, "library"), machine);
    const session = await sessionIn(library);
    const edges = Object.values(trial.edges);
    await addSources(session, join(folder, "sources"), edges);
    const conversation = await proposeAll(library, edges);
    for (const { number } of await openProposals(session)) await merge(session, number, REASON);
    return await use(library, conversation);
  } finally {
    await library?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

export function tupleOf({ subject, operator, object, mechanism }: TrialEdge): Tuple {
  const [from, to] = [codeFor(subject) ?? "", codeFor(object) ?? ""];
  return { subject: from, operator, object: to, mechanism: mechanism ? hyphenated(mechanism) : null };
}

async function addSources(session: Session, folder: string, edges: TrialEdge[]): Promise<void> {
  mkdirSync(folder);
  for (const [place, { source }] of edges.entries())
    writeFileSync(join(folder, `${place}.md`), `# Source ${place + 1}\n\n${plain(source)}\n`);
  await add(session, [folder], { merge: true, reason: REASON });
}

function proposeAll(library: Library, edges: TrialEdge[]): Promise<string> {
  const legend = library.main.rules.legend();
  const search = new Search(library);
  const candidates = edges.map((edge, place) => {
    if (operatorNamed(legend, edge.operator)?.joins !== "nodes") {
      const happened = `${TRIAL_PATH} uses ${edge.operator}, which joins no nodes in the starting legend.`;
      throw new CarrelError("bad-governance", happened, "Use another operator there.");
    }
    const tuple = tupleOf(edge);
    const hits = search.find(edge.source, "store", edges.length);
    return {
      tuple,
      hash: edgeHash(tuple, legend),
      gist: edgeGist(tuple, legend),
      pointers: hits.filter(({ name }) => name === `${place}.md`).map(({ pointer }) => pointer),
      nodes: [
        { code: tuple.subject, label: edge.subject, aliases: [] },
        { code: tuple.object, label: edge.object, aliases: [] },
      ],
      by: "scribe",
    };
  });
  const heading = { subject: "Propose the trial's edges", actor: CARREL, reason: REASON };
  return library.append(heading, (draft, time) => {
    const conversation = draft.conversation({ title: "", template: "default" }, CARREL);
    proposeEdges(draft, time, { conversation, scribed: [], missed: candidates });
    return conversation;
  });
}
