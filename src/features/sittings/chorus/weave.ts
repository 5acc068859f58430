import { z } from "zod";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { Bench } from "../engine/bench.ts";
import type { Outcome } from "../engine/form.ts";
import { writtenUp } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { asHeard, isPresent, type Said } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { type Gist, synthesis } from "../engine/synthesis.ts";
import { callVoices } from "./call.ts";
import { voiceFiles } from "./deliberate.ts";
import { Members, type Part } from "./members.ts";
import { type Contribution, hearApart, hearFrom, opinionFrom, soFar } from "./parts.ts";
import { draftIndexChange, faultInIndex, IndexChange, indexWords, showIndexChange } from "./shared-index.ts";
import { filingOf } from "./woven-artifact.ts";

const CRITICS: Part[] = ["dissenter", "beginner"];

const Woven = z.object({
  text: z.string().describe("The whole artifact, in Markdown."),
  ...IndexChange.shape,
});
type Woven = z.infer<typeof Woven>;

/** Gather, draft, test, revise, sign. Nothing is changed after the voices have been asked to sign. */
export async function weave(sitting: Sitting): Promise<Outcome> {
  const { view, opening } = sitting;
  const members = await Members.gather(sitting);
  const called = await callVoices(members, "chorus-weave-convene");
  const spoken: Contribution[] = [];
  const stage = async (parts: Part[], prompt: string, draft: Piece[] = []): Promise<void> => {
    spoken.push(...(await hearApart(members, parts, { prompt, material: [...called.pieces, ...draft] })));
  };
  const benchOf = (voices: Contribution[]): Bench => ({
    heard: voices.map(({ heard }) => heard),
    uncalled: called.uncalled,
  });
  const shown = (heading: string, said: Said<Woven>): Piece[] => {
    // The rest of the convener's speech tells what the voices said.
    const text = said.text.slice(
      0,
      said.text.indexOf(said.answer.text.trim()) + said.answer.text.trim().length,
    );
    return [`# ${heading}\n\n`, ...asHeard(view, { ...said, text })];
  };

  const critics = called.parts.filter((part) => CRITICS.includes(part));
  const gatherers = called.parts.filter((part) => !CRITICS.includes(part));
  await stage(gatherers, "chorus-weave-gather");
  const first = await write(members, "draft", benchOf(spoken), soFar(spoken));
  await stage(critics, "chorus-weave-test", shown("The draft", first));
  const tested = spoken.some(({ part, heard }) => CRITICS.includes(part) && isPresent(heard));
  const woven = tested
    ? await write(members, "revise", benchOf(spoken), [...soFar(spoken), ...shown("Your draft", first)])
    : first;
  const sign = (part: Part): Promise<Contribution> => {
    const material = [
      ...soFar(spoken.filter((one) => one.part === part)),
      ...shown("The finished text", woven),
    ];
    const hear = part === "beginner" ? opinionFrom : hearFrom;
    return hear(members, part, { step: `sign ${part}`, prompt: "chorus-weave-sign", material });
  };
  const signing = await Promise.all(called.parts.map(sign));

  const minority = signing.filter(({ dissents }) => dissents);
  const signature = signatureOf(woven, signing);
  const filing = filingOf(sitting, woven, signature, minority);
  const report = new Page(view)
    .heading("Minority report")
    .frame(minority.length === 0 && "No voice entered one.");
  for (const { page } of minority) report.append(page);
  const fate =
    filing.refusal ??
    `It is proposed as the draft ${code(filing.name)}. \`/drafts ${filing.name}\` shows its proposal, which only an administrator can merge.`;
  const log = new Page(view)
    .frame(`**Convened** on ${opening.time.slice(0, 10)} by ${plain(woven.seat.name)}, who called:`)
    .append(called.page)
    .frame(
      `**Dissolved** with its one artifact made${tested ? ", tested and revised" : ", which no voice tested"}. ${fate}`,
    );
  const artifact = new Page(view).excerpt(woven, woven.answer.text).frame(signature).append(report);

  const page = members.page().heading("What went into it");
  for (const contribution of spoken) page.append(contribution.page);
  showIndexChange(page, woven);
  page.heading("The log").append(log);
  return {
    ...writtenUp(sitting, {
      bench: benchOf([...spoken, ...signing]),
      gist: woven,
      notices: [members.warning],
      dissents: minority.flatMap(({ apart }) => apart),
      made: new Page(view).heading("The artifact").append(artifact).frame(fate),
      minutes: page,
    }),
    files: { "artifact.md": artifact, "log.md": log, ...voiceFiles(spoken) },
    facts: { ...members.facts, minority: minority.map(({ heard }) => heard.seat.id) },
    draft(draft, closing) {
      draftIndexChange(draft, opening.number, members.index, woven);
      filing.draft(draft, closing);
    },
  };
}

function write(members: Members, step: string, bench: Bench, material: Piece[]): Promise<Said<Woven & Gist>> {
  return members.insist(
    step,
    "convener",
    synthesis(members.sitting, bench, "what the text comes to.", {
      prompt: "chorus-weave-write",
      shape: Woven,
      material,
      say: (answer) => paragraphs(answer.text.trim(), ...indexWords(answer)),
      check: (answer) => (answer.text.trim() ? faultInIndex(answer) : "It must hold the text."),
    }),
  );
}

/** Nobody signs for a voice that is absent. */
function signatureOf(woven: Said, signing: Contribution[]): string {
  const names = (wanted: (one: Contribution) => boolean): string[] =>
    signing.filter(wanted).map(({ heard }) => plain(heard.seat.name));
  const signed = names(({ heard, dissents }) => isPresent(heard) && !dissents);
  const [against, absent] = [names(({ dissents }) => dissents), names(({ heard }) => !isPresent(heard))];
  return [
    `**Signed by the chorus:** ${series([plain(woven.seat.name), ...signed])}.`,
    ...(against.length > 0 ? [`In the minority: ${series(against)}.`] : []),
    ...(absent.length > 0 ? [`Absent at the signing: ${series(absent)}.`] : []),
  ].join(" ");
}
