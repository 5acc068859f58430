import { join } from "node:path";
import { z } from "zod";
import { importFile } from "../src/features/history/import/import.ts";
import { bufferSource } from "../src/features/history/import/members.ts";
import { scribe } from "../src/features/watchers/roles/scribe.ts";
import { Candidates } from "../src/kernel/agents/candidates.ts";
import type { Session } from "../src/kernel/operations/session.ts";
import { agentsFor } from "../src/kernel/reconciler/agent-context.ts";
import { turnNumber } from "../src/kernel/record/paths.ts";
import { Search } from "../src/kernel/search/search.ts";
import { inScratchLibrary, isHeldOut, linesOf, type Row, report, runTrial, sample } from "./role-trial.ts";
import { printSample } from "./scribe-sample.ts";

const Label = z.enum(["none", "causal", "conditional", "correlational"]);
type Label = z.infer<typeof Label>;
const Sentence = z
  .object({ sentence: z.string(), label: Label })
  .transform(({ sentence, label }) => ({ text: sentence, label }));
type Sentence = z.infer<typeof Sentence>;

interface Scribed extends Sentence {
  operators: string[];
}

// The baseline: a phrase anywhere in the sentence gives an edge, without nodes. A correlational one outranks a causal one.
const CORRELATIONAL = /\b(?:associat|correlat|predict|linked|related to|relationship|risk factor)/i;
const CAUSAL =
  /\b(?:(?:cause|reduce|increase|decrease|improve|induce)[sd]?|(?:prevent|affect)(?:s|ed)?|(?:leads?|led) to|result(?:s|ed) in|effective)\b/i;

/** Each sentence is a turn of its own, read against an empty map, so that no edge is dropped as a repeat. */
async function read({ library, actor }: Session, sentences: Sentence[], model: string): Promise<Scribed[]> {
  const at = new Date().toISOString();
  const lines = sentences.map(({ text }, place) =>
    JSON.stringify({ id: `s${place}`, conversation: "sentences", actor: "Researcher", at, text }),
  );
  await importFile({ library, actor, name: "sentences.jsonl" }, bufferSource(Buffer.from(lines.join("\n"))));
  const turns = library.state.turns.all().sort((a, b) => turnNumber(a.id) - turnNumber(b.id));
  const search = new Search(library);
  const setUp = { template: library.main.rules.settings().template, model };

  const scribed: Scribed[] = [];
  for (const [place, sentence] of sentences.entries()) {
    const turn = turns[place];
    if (!turn) throw new Error("Not every sentence was imported.");
    const agents = agentsFor(library, search, { setUp, payer: actor, turn: turn.id });
    const found = await scribe(
      agents,
      agents.cast.partOf("scribe"),
      [turn],
      new Candidates(agents.view, new Map()),
    );
    if ("cause" in found) throw new Error(`Sentence ${place + 1} was not read. ${found.message}`);
    scribed.push({ ...sentence, operators: found.map(({ tuple }) => tuple.operator) });
  }
  return scribed;
}

await runTrial(
  async (trial) => {
    const all = linesOf(join(trial.data, "causal", "sentences.jsonl"), Sentence);
    if (trial.own.sample !== undefined)
      return printSample(
        trial,
        all.filter(isHeldOut).map(({ text }) => text),
      );
    const sentences = Label.options.flatMap((wanted) =>
      sample(
        all.filter(({ label }) => label === wanted),
        trial.limit,
      ),
    );
    const scribed = await inScratchLibrary(trial, (session) => read(session, sentences, trial.model));
    const givenAnEdge = (what: string, ...labels: Label[]): Row<Scribed> => ({
      what,
      cases: scribed.filter(({ label }) => labels.includes(label)),
      baseline: ({ text }) => CORRELATIONAL.test(text) || CAUSAL.test(text),
      carrel: ({ operators }) => operators.length > 0,
    });
    report(trial, "cue phrases", [
      {
        ...givenAnEdge("correlational sentences given `causes`", "correlational"),
        baseline: ({ text }) => CAUSAL.test(text) && !CORRELATIONAL.test(text),
        carrel: ({ operators }) => operators.includes("causes"),
        most: 3,
      },
      { ...givenAnEdge("sentences with no relation given an edge", "none"), most: 15 },
      givenAnEdge("causal or correlational sentences given an edge", "causal", "correlational"),
    ]);
  },
  { limit: "N", sample: "N", seed: "S", except: "FILE", keep: "FOLDER" },
);
