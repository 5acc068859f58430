import { CarrelError, messageOf } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { timestamp } from "../../base/core/machine.ts";
import { count } from "../../base/core/words.ts";
import type { FileWrite } from "../../base/git/repository.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { isEdgePath, isSameFile, type MapEdge } from "../../kernel/library/edge-file.ts";
import type { Library } from "../../kernel/library/library.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import type { Legend } from "../../kernel/map/legend.ts";
import type { EdgeFile, Renderer } from "../../kernel/map/renderers/renderer.ts";
import { rendererFor } from "../../kernel/map/renderers/renderers.ts";
import { surveyFiles } from "../custody/crawl/survey.ts";
import { withClone } from "./clone.ts";
import { conform } from "./conformance/conform.ts";
import { readGolden } from "./conformance/golden.ts";
import { compareInventory, type Inventory } from "./inventory.ts";
import { answersOf, nodesToAsk } from "./queries.ts";
import type { MigrationProof } from "./record.ts";

const FAULTS_SHOWN = 3;

const KEEP_THE_FORMAT = "Keep the present format until the renderer is mended.";

const STAGES = {
  crawl: ["the crawl found damage", "Run `carrel crawl`, mend what it finds, and try again."],
  map: ["some files under map/ are not edges", "Run `carrel check`, mend what it finds, and try again."],
  rendering: ["the new format cannot hold this map", KEEP_THE_FORMAT],
  hashes: ["the new files do not read back as the same edges", KEEP_THE_FORMAT],
  conformance: ["the renderer fails the golden pairs", "`carrel conformance` shows each pair."],
  queries: ["the new files give other answers", KEEP_THE_FORMAT],
} as const;

/** The proof did not hold. The library has not been touched. */
export class MigrationStopped extends CarrelError {
  readonly stage: keyof typeof STAGES;

  constructor(stage: keyof typeof STAGES, faults: string[]) {
    const [what, remedy] = STAGES[stage];
    const more =
      faults.length > FAULTS_SHOWN ? ` And ${count(faults.length - FAULTS_SHOWN, "more fault")}.` : "";
    super(
      "conflict",
      `The migration was stopped: ${what}. ${faults.slice(0, FAULTS_SHOWN).join(" ")}${more}`,
      `The map is as it was. ${remedy}`,
    );
    this.stage = stage;
  }
}

/** Migrates a clone, and throws `MigrationStopped` unless the map comes through the same. */
export function prove(
  library: Library,
  to: Renderer,
  progress: (message: string) => void,
): Promise<MigrationProof> {
  const demand = (stage: keyof typeof STAGES, faults: string[]): void => {
    const told = faults.map((fault) => disclosed(library, fault));
    if (told.length > 0) throw new MigrationStopped(stage, told);
  };
  progress("Making a clone");
  return withClone(library, async (clone) => {
    const { main } = clone;
    progress("Crawling the clone");
    const found = await surveyFiles(clone);
    // The clone has no remote. Large files that are only at the home are fetched through the library itself.
    const damage = found.length > 0 && library.home.kind === "remote" ? await surveyFiles(library) : found;
    demand("crawl", messagesOf(damage));
    const strays = main.strays
      .startingWith("map/")
      .flatMap(({ path }) => (to.owns(path) && main.sideFiles.get(path) ? [] : `${path}.`));
    demand("map", strays);

    const edges = main.map.all();
    progress(`Writing ${count(edges.length, "edge")} in ${to.id}`);
    const { files, faults } = renderAll(edges, to, main.rules.legend());
    demand("rendering", faults);
    const inventory = await compareInventory(clone, await commitFiles(clone, to, files), to);
    demand("hashes", messagesOf(inventory.differences));

    progress("Running the golden pairs");
    const { passed, failures } = await conform(to, await readGolden(clone));
    const failed = failures.map(({ pair, message }) => `${pair}: ${message}`);
    demand("conformance", failed);

    progress("Asking both formats the same queries");
    const nodes = clone.database.transaction(() => nodesToAsk(clone));
    const before = clone.database.transaction(() => answersOf(clone, nodes));
    readMapFrom(clone, inventory);
    const after = clone.database.transaction(() => answersOf(clone, nodes));
    const differing = [...before.keys()].filter((query) => after.get(query) !== before.get(query));
    demand(
      "queries",
      differing.map((query) => `They differ on ${query}.`),
    );

    const lines = [...inventory.edges.keys()].sort().map((hash) => `${hash}\n`);
    const hashes = sha256(lines.join(""));
    return { commit: main.commit, edges: edges.length, hashes, pairs: passed, queries: before.size };
  });
}

function messagesOf(faults: { message: string }[]): string[] {
  return faults.map(({ message }) => message);
}

function renderAll(
  edges: MapEdge[],
  to: Renderer,
  legend: Legend,
): { files: Map<string, string>; faults: string[] } {
  const files = new Map<string, string>();
  const faults: string[] = [];
  for (const edge of edges) {
    const name = `Edge ${shortSeq(edge.seq)}`;
    try {
      const file = to.render(edge, legend, edge.veiled);
      const isOwn =
        isEdgePath(file.path) && to.owns(file.path) && (rendererFor(file.path) ?? to).id === to.id;
      if (!isOwn) faults.push(`${name} would lie outside that format's part of map/.`);
      else if (files.has(file.path)) faults.push(`${name} would overwrite another edge.`);
      else if (!isSameFile(file, to.render(edge, legend, edge.veiled)))
        faults.push(`${name} is not written the same way twice.`);
      else if (edge.veiled && showsWords(file, edge, to, legend))
        faults.push(`${name} is personal, and would be in plain text.`);
      files.set(file.path, file.body);
    } catch (error) {
      faults.push(
        `${name} cannot be written: ${edge.veiled ? "it is personal, so the cause is not shown." : messageOf(error)}`,
      );
    }
  }
  return { files, faults };
}

/** A word that is also in the file of an edge with other words, or that hex could spell, is there by chance. */
function showsWords(file: EdgeFile, edge: MapEdge, to: Renderer, legend: Legend): boolean {
  if (edge.pins) return false;
  const { subject, object, mechanism } = edge.tuple;
  const tuple = { ...edge.tuple, subject: "zq", object: "qz", mechanism: mechanism && "zz" };
  const blank = to.render({ ...edge, tuple }, legend, true);
  const holds = ({ path, body }: EdgeFile, word: string): boolean => `${path}\n${body}`.includes(word);
  return [subject, object, mechanism ?? ""].some(
    (word) => /[^0-9a-f-]/.test(word) && holds(file, word) && !holds(blank, word),
  );
}

/** They are read back through git, which is how the library will hold them. */
function commitFiles(
  { repository, main, machine }: Library,
  to: Renderer,
  files: Map<string, string>,
): Promise<string> {
  const left = main.sideFiles.where("renderer", to.id).filter(({ path }) => !files.has(path));
  return repository.commit({
    parents: [main.commit],
    files: [
      ...left.map(({ path }): FileWrite => ({ path, remove: true })),
      ...[...files].map(([path, body]) => ({ path, content: Buffer.from(body) })),
    ],
    subject: `Write the map in ${to.id}`,
    actor: "carrel",
    reason: "To try a migration",
    at: timestamp(machine.now()),
  });
}

/** Puts what the new files say in place of the map in the clone's index. */
function readMapFrom({ database, main }: Library, { edges }: Inventory): void {
  database.transaction(() => {
    for (const [hash, { tuple, seq, filed, pointers, file }] of edges) {
      const { subject, object } = tuple;
      main.map.update(hash, { tuple, seq, filed, pointers, path: file.path, subject, object });
    }
  });
}
