// What the scribe meets in use: the sentences that `offline` replies quote, and those of papers from other fields.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { plainText } from "../src/base/core/plain-text.ts";
import { pointerTo } from "../src/base/core/pointer.ts";
import { sentencesOf } from "../src/base/core/sentences.ts";
import { say } from "../src/features/conversation/say.ts";
import { add } from "../src/features/holdings/add.ts";
import { Reading } from "../src/kernel/disclosure/reading.ts";
import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import type { Library } from "../src/kernel/library/library.ts";
import { Question } from "./replies-material.ts";
import { inScratchLibrary, linesOf, type Trial } from "./role-trial.ts";

const ODD = /[13579]\.md$/;

/** What replies quote when they are asked the questions on the trial reports with an odd number. */
export function quotedFromTrials(trial: Trial): Promise<string[]> {
  return kept(trial, "scribe-quoted.json", () =>
    inScratchLibrary(trial, async (session) => {
      const questions = linesOf(join(trial.data, "trials", "questions.jsonl"), Question).filter(({ paper }) =>
        ODD.test(paper),
      );
      const papers = new Set(questions.map(({ paper }) => join(trial.data, "trials", "papers", paper)));
      await add(session, [...papers], { merge: true, model: OFFLINE });
      const overrides = { verifier: "off", scribe: "off", auditor: "off" };
      const cited: string[] = [];
      for (const { question } of questions) {
        const { said } = await say(session, { text: question, model: OFFLINE, overrides });
        cited.push(...(said.reply?.citations ?? []));
      }
      return sentencesAt(session.library, cited);
    }),
  );
}

/** Every sentence of those reports, since other questions would bring other quotations. */
export function sentencesOfTrials({ data }: Trial): string[] {
  const folder = join(data, "trials", "papers");
  const texts = readdirSync(folder)
    .filter((name) => ODD.test(name))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  return [...new Set(texts.flatMap(sentencesOf).map(({ text }) => plainText(text)))];
}

/** Every sentence of the PDFs, since there are no questions for them and a reply may quote any. */
export function sentencesOfPdfs(trial: Trial): Promise<string[]> {
  return kept(trial, "scribe-pdfs.json", () =>
    inScratchLibrary(trial, async (session) => {
      const { library } = session;
      await add(session, [join(trial.data, "pdfs")], { merge: true, model: OFFLINE });
      const copies = library.main.manifest.copies.all();
      return sentencesAt(
        library,
        copies.map(({ id }) => pointerTo("doc", id)),
      );
    }),
  );
}

function sentencesAt(library: Library, pointers: string[]): string[] {
  const sentences = pointers.flatMap((pointer) => {
    const reading = Reading.at(library, pointer);
    return reading.sentences().map((span) => plainText(reading.text(span)));
  });
  return [...new Set(sentences)].filter((text) => text !== "");
}

async function kept({ own }: Trial, name: string, gather: () => Promise<string[]>): Promise<string[]> {
  if (!own.keep) return gather();
  const file = join(own.keep, name);
  if (!existsSync(file)) {
    mkdirSync(own.keep, { recursive: true });
    writeFileSync(file, JSON.stringify(await gather()));
  }
  return z.array(z.string()).parse(JSON.parse(readFileSync(file, "utf8")));
}
