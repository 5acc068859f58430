// What the scribe meets in use: the sentences that `offline` replies quote, and those of papers from other fields.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { plainText } from "../src/base/core/plain-text.ts";
import { pointerTo } from "../src/base/core/pointer.ts";
import { say } from "../src/features/conversation/say.ts";
import { add } from "../src/features/holdings/add.ts";
import { Reading } from "../src/kernel/disclosure/reading.ts";
import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import type { Library } from "../src/kernel/library/library.ts";
import { inScratchLibrary, linesOf, type Trial } from "./role-trial.ts";

const Abstract = z.object({ doc_id: z.int(), title: z.string(), abstract: z.array(z.string()) });
const Claim = z.object({ claim: z.string(), cited_doc_ids: z.array(z.int()) });

/** The rules were tuned on the trial reports and on SciFact's even ids, so its abstracts with an odd id stand for papers. */
function abstractsIn({ data }: Trial): z.infer<typeof Abstract>[] {
  return linesOf(join(data, "scifact", "corpus.jsonl"), Abstract).filter(({ doc_id }) => doc_id % 2 === 1);
}

/** What replies quote when each claim about those abstracts is put as a question. */
export function quotedFromAbstracts(trial: Trial): Promise<string[]> {
  return kept(trial, "scribe-quoted.json", () =>
    inScratchLibrary(trial, async (session, scratch) => {
      const claims = linesOf(join(trial.data, "scifact", "claims.jsonl"), Claim);
      const folder = join(scratch, "abstracts");
      mkdirSync(folder);
      const questions = abstractsIn(trial).flatMap(({ doc_id, title, abstract }) => {
        const claim = claims.find(({ cited_doc_ids }) => cited_doc_ids[0] === doc_id)?.claim;
        if (!claim) return [];
        writeFileSync(join(folder, `${doc_id}.md`), `# ${title}\n\n${abstract.join(" ")}\n`);
        return claim.replace(/\.?$/, "?");
      });
      await add(session, [folder], { merge: true, model: OFFLINE });
      const overrides = { verifier: "off", scribe: "off", auditor: "off" };
      const cited: string[] = [];
      for (const text of questions) {
        const { said } = await say(session, { text, model: OFFLINE, overrides });
        cited.push(...(said.reply?.citations ?? []));
      }
      return sentencesAt(session.library, cited);
    }),
  );
}

/** Every sentence of those abstracts, since other questions would bring other quotations. */
export function sentencesOfAbstracts(trial: Trial): string[] {
  return [...new Set(abstractsIn(trial).flatMap(({ abstract }) => abstract.map(plainText)))];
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
