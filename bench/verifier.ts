import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { add } from "../src/features/holdings/add.ts";
import { verifyTexts } from "../src/features/verification/verify.ts";
import type { Session } from "../src/kernel/operations/session.ts";
import { Search } from "../src/kernel/search/search.ts";
import { inScratchLibrary, type Row, report, runTrial } from "./role-trial.ts";
import { type Abstract, abstractsIn, type Case, casesIn, overlaps } from "./verifier-cases.ts";

interface Checked extends Case {
  byOverlap: boolean;
  byCarrel: boolean;
}

async function shelve(session: Session, folder: string, abstracts: Abstract[]): Promise<void> {
  mkdirSync(folder);
  for (const { doc_id, title, abstract } of abstracts)
    writeFileSync(join(folder, `${doc_id}.md`), `# ${title}\n\n${abstract.join(" ")}\n`);
  await add(session, [folder], { merge: true });
}

async function check(session: Session, cases: Case[], model: string): Promise<Checked[]> {
  const texts = cases.map(({ text }) => text);
  const results = (await verifyTexts(session, texts, model)).map(({ verification }) => verification);
  // A call that failed says nothing of the model's judgement.
  const failed = results.flatMap(({ unscored }) =>
    unscored?.cause.startsWith("no-") ? [] : (unscored ?? []),
  );
  if (failed[0])
    throw new Error(`${failed.length} of ${cases.length} were not checked. ${failed[0].message}`);
  const search = new Search(session.library);
  return cases.map((one, place) => ({
    ...one,
    byOverlap: overlaps(search, one.text),
    byCarrel: results[place]?.score === 100,
  }));
}

await runTrial(async (trial) => {
  const abstracts = abstractsIn(trial.data);
  const cases = casesIn(trial.data, abstracts, trial.limit);
  const checked = await inScratchLibrary(trial, async (session, scratch) => {
    await shelve(session, join(scratch, "abstracts"), abstracts);
    return check(session, cases, trial.model);
  });
  const row = (what: string, kind: Case["kind"]): Row<Checked> => ({
    what: `${what}, called supported`,
    cases: checked.filter((one) => one.kind === kind),
    baseline: ({ byOverlap }) => byOverlap,
    carrel: ({ byCarrel }) => byCarrel,
  });
  report(trial, "word overlap", [
    { ...row("contradicted claims", "contradicted"), most: 3 },
    { ...row("supported claims", "supported"), least: 6 },
    { ...row("source sentences, quoted", "quoted"), least: 98 },
    { ...row("source sentences, lightly trimmed", "trimmed"), least: 98 },
    { ...row("source sentences with a negation, direction or number flipped", "flipped"), most: 0 },
  ]);
});
