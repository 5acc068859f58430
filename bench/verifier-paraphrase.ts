// The `offline` verifier on claims in other words, with the entailment model and without.

import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { localModels } from "../src/base/local-models/installed.ts";
import type { LocalModels } from "../src/base/local-models/models.ts";
import { verify } from "../src/features/verification/roles/verifier.ts";
import { verifyTexts } from "../src/features/verification/verify.ts";
import { blobOf } from "../src/kernel/agents/calling/context.ts";
import { Reading } from "../src/kernel/disclosure/reading.ts";
import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import type { Session } from "../src/kernel/operations/session.ts";
import { agentsFor } from "../src/kernel/reconciler/agent-context.ts";
import type { Verification } from "../src/kernel/record/events/agents.ts";
import { Search } from "../src/kernel/search/search.ts";
import { runTrial, type Trial } from "./role-trial.ts";
import { abstractsIn, casesIn, overlaps } from "./verifier-cases.ts";
import { type Paraphrase, scifactClaims, trialClaims } from "./verifier-claims.ts";
import { type DataSet, inLibraryOf } from "./verifier-libraries.ts";

interface Group {
  what: string;
  claims: Pick<Paraphrase, "text">[];
  /** The files that are taken out of the library. */
  without?: string[];
  least?: number;
  most?: number;
}

function groupsOf(set: DataSet, { data, limit, own }: Trial): Group[] {
  const all = (set === "trials" ? trialClaims : scifactClaims)(
    data,
    own.half === "tuning" ? "tuning" : "held-out",
    limit,
  );
  const that = (truth: Paraphrase["truth"]): Paraphrase[] => all.filter((one) => one.truth === truth);
  const some = Math.ceil(limit / 2);
  const groups: Group[] = [
    { what: "true", claims: that("true"), least: 50 },
    { what: set === "trials" ? "reversed" : "contradicted", claims: that("false"), most: 5 },
    {
      what: "true, but the paper is not held",
      claims: that("true").slice(0, some),
      without: all.flatMap(({ papers }) => papers),
    },
  ];
  if (set === "trials") return [...groups, { what: "an effect, denied", claims: that("denied"), most: 5 }];
  const quotations = casesIn(data, abstractsIn(data), limit);
  return [
    ...groups,
    { what: "not settled by the paper cited", claims: that("open").slice(0, some) },
    { what: "quoted", claims: quotations.filter(({ kind }) => kind === "quoted").slice(0, some), least: 98 },
    {
      what: "quoted, and flipped",
      claims: quotations.filter(({ kind }) => kind === "flipped").slice(0, some),
      most: 0,
    },
  ];
}

function searchWithout({ library }: Session, files: string[] | undefined): Search {
  const { main } = library;
  const search = new Search(library);
  if (!files) return search;
  const isLeftOut = (work: string): boolean =>
    main.copiesInForce(work).some(({ id }) => files.includes(main.held(id)?.file.name ?? ""));
  return search.among(main.works().flatMap(({ id }) => (isLeftOut(id) ? [] : id)));
}

async function check(session: Session, { claims, without }: Group): Promise<Verification[]> {
  const texts = claims.map(({ text }) => text);
  if (!without) return (await verifyTexts(session, texts, OFFLINE)).map(({ verification }) => verification);
  const { library, actor } = session;
  const { main } = library;
  const search = searchWithout(session, without);
  const setUp = { template: main.rules.settings().template, model: OFFLINE };
  const results: Verification[] = [];
  for (const { id, content } of texts.map(blobOf)) {
    const agents = agentsFor(library, search, { setUp, payer: actor });
    results.push(await verify(agents, agents.cast.partOf("verifier"), Reading.pasted(id, content)));
  }
  return results;
}

function percent(marks: boolean[]): number {
  return (100 * marks.filter(Boolean).length) / marks.length;
}

function shares(results: Verification[]): number[] {
  const failed = results.some(({ rulings }) => rulings.some((one) => one.entailment?.outcome === "failed"));
  if (failed) throw new Error("The entailment model could not be run. Try `carrel doctor`.");
  return [
    percent(results.map(({ score }) => score === 100)),
    percent(results.map(({ rulings }) => rulings.some(({ verdict }) => verdict === "contradicted"))),
  ];
}

async function measure(set: DataSet, trial: Trial, folder: string, models: LocalModels): Promise<void> {
  const groups = groupsOf(set, trial);
  const place = { data: trial.data, folder };
  const before = await inLibraryOf(set, { ...place, localModels: {} }, async (session) => {
    const rows: number[][] = [];
    for (const group of groups) {
      const search = searchWithout(session, group.without);
      const byOverlap = percent(group.claims.map(({ text }) => overlaps(search, text)));
      rows.push([byOverlap, ...shares(await check(session, group))]);
    }
    return rows;
  });
  await inLibraryOf(set, { ...place, localModels: { entailment: models.entailment } }, async (session) => {
    for (const [at, group] of groups.entries()) {
      const { what, claims, least, most } = group;
      const after = models.entailment ? shares(await check(session, group)) : [Number.NaN, Number.NaN];
      const [confirmed = 0] = after;
      const missed = confirmed < (least ?? 0) || confirmed > (most ?? 100);
      const needed = least ? `${least}% at least` : most === undefined ? "" : `${most}% at most`;
      const cells = [...(before[at] ?? []), ...after].map((one) =>
        Number.isNaN(one) ? "" : `${one.toFixed(1)}%`,
      );
      console.log(
        `| ${[`${set}: ${what}`, claims.length, ...cells, missed ? `${needed}: MISSED` : needed].join(" | ")} |`,
      );
      if (missed) process.exitCode = 1;
    }
  });
}

await runTrial(
  async (trial) => {
    const { keep, set: only } = trial.own;
    const models = localModels({ env: process.env, now: () => new Date() });
    const folder = keep ? resolve(keep) : mkdtempSync(join(tmpdir(), "carrel-bench-"));
    mkdirSync(folder, { recursive: true });
    console.log(
      models.entailment
        ? `${models.entailment.name}, ${models.entailment.sha256}\n`
        : "No entailment model is installed.\n",
    );
    console.log(
      "| claims | cases | word overlap confirms | no model: confirmed | contradicted | with the model: confirmed | contradicted | needed |\n|---|--:|--:|--:|--:|--:|--:|--:|",
    );
    try {
      for (const set of ["trials", "scifact"] as const)
        if (!only || only === set) await measure(set, trial, folder, models);
    } finally {
      if (!keep) rmSync(folder, { recursive: true, force: true });
    }
  },
  { limit: "N", keep: "FOLDER", half: "tuning", set: "trials|scifact" },
);
