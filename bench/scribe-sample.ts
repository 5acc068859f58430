// A sample of the `offline` scribe's edges from held-out sentences, for someone to label.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packagePath } from "../src/base/core/package-files.ts";
import { relationsIn } from "../src/features/offline/cue-phrases.ts";
import { isVague } from "../src/features/watchers/roles/worth-keeping.ts";
import { operatorsForAgents } from "../src/kernel/agents/candidates.ts";
import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import { Legend } from "../src/kernel/map/legend.ts";
import { isHeldOut, sample, type Trial } from "./role-trial.ts";
import { quotedFromAbstracts, sentencesOfAbstracts, sentencesOfPdfs } from "./scribe-material.ts";

/** The sentences of a sample that was printed earlier. Once rules have been mended on them, they test nothing. */
function sentencesOfSample(file: string): Set<string> {
  const lines = readFileSync(file, "utf8").match(/(?<=^\d+\. Sentence: ).+/gm);
  if (!lines) throw new Error(`${file} holds no sample. Give --except a file of what --sample printed.`);
  return new Set(lines.map((line) => line.trim()));
}

/** Each kind of sentence gives an equal share of the edges. What a scarce kind cannot give falls to the others. */
export async function printSample(trial: Trial, conclusions: string[]): Promise<void> {
  const { sample: size = "", seed = "1", except } = trial.own;
  if (!/^[1-9]\d*$/.test(size)) throw new Error("--sample takes a whole number above zero.");
  if (trial.model !== OFFLINE)
    throw new Error("--sample draws only on the `offline` scribe. Leave out --model.");
  const operators = operatorsForAgents(
    Legend.parse(parse(readFileSync(packagePath("library-skeleton", "legend.yml"), "utf8"))),
  );
  const seen = except === undefined ? new Set<string>() : sentencesOfSample(except);
  const quoted = new Set(await quotedFromAbstracts(trial));
  const kinds = Object.entries({
    "conclusions in `causal/`": conclusions,
    "quoted by `offline` replies from SciFact abstracts": [...quoted],
    "other sentences of SciFact abstracts": sentencesOfAbstracts(trial).filter((text) => !quoted.has(text)),
    "sentences of the PDFs": (await sentencesOfPdfs(trial)).filter((text) => isHeldOut({ text })),
  })
    .map(([kind, sentences]) => ({
      kind,
      sentences: sentences.length,
      edges: sentences
        .flatMap((text) => relationsIn(text, operators).map((relation) => ({ text, ...relation })))
        .filter(({ subject, object }) => ![subject, object].some(isVague)),
    }))
    .map((kind) => ({ ...kind, fresh: kind.edges.filter(({ text }) => !seen.has(text.trim())) }))
    .sort((a, b) => a.fresh.length - b.fresh.length);

  console.log("| held-out material | sentences | edges | share | in the sample |\n|---|--:|--:|--:|--:|");
  const drawn: (typeof kinds)[number]["edges"] = [];
  for (const [place, { kind, sentences, edges, fresh }] of kinds.entries()) {
    const share = sample(fresh, Math.ceil((Number(size) - drawn.length) / (kinds.length - place)), seed);
    drawn.push(...share);
    const percent = ((100 * edges.length) / (sentences || 1)).toFixed(1);
    console.log(`| ${kind} | ${sentences} | ${edges.length} | ${percent}% | ${share.length} |`);
  }

  console.log("\nThe operators, as the legend defines them:\n");
  for (const { name, reads, "verify-by": test } of operators)
    if (drawn.some(({ operator }) => operator === name))
      console.log(`- \`${name}\`: "A ${reads} B". ${test.trim()}`);
  for (const [place, edge] of sample(drawn, drawn.length, `${seed} order`).entries()) {
    const because = edge.mechanism ? ` (because: ${edge.mechanism})` : "";
    console.log(
      `\n${place + 1}. Sentence: ${edge.text}\n   Edge: [${edge.subject}] ${edge.operator} [${edge.object}]${because}`,
    );
  }
}
