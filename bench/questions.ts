// Twenty questions that a researcher would ask, put to a library of the PDFs and the trial reports.
import { join } from "node:path";
import { parsePointer } from "../src/base/core/pointer.ts";
import { say } from "../src/features/conversation/say.ts";
import { add } from "../src/features/holdings/add.ts";
import { referenceTo } from "../src/kernel/library/citation.ts";
import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import type { Session } from "../src/kernel/operations/session.ts";
import { QUESTIONS, type Question, SECOND_SOURCE } from "./questions-asked.ts";
import { inScratchLibrary, runTrial } from "./role-trial.ts";

const NEEDED = 18;
const CALLS_FOR_A_SUMMARY = 3;

function fileAt({ library }: Session, pointer: string): string {
  return library.main.held(parsePointer(pointer).id)?.file.name ?? "";
}

function isRightlyCited(session: Session, cites: string[], pointers: string[]): boolean {
  const places = pointers.map((pointer) => {
    const file = fileAt(session, pointer);
    return [file, `${file} ${referenceTo(session.library, pointer).page}`];
  });
  const isAskedFor = ([file]: string[]): boolean => cites.some((one) => one.split(" ")[0] === file);
  return cites.every((one) => places.flat().includes(one)) && places.every(isAskedFor);
}

await runTrial((trial) =>
  inScratchLibrary(trial, async (session) => {
    const { data, model, limit } = trial;
    const { state } = session.library;
    await add(session, [join(data, "pdfs"), join(data, "trials", "papers")], { merge: true, model: OFFLINE });
    // The watchers come after the reply, and have benchmarks of their own.
    const overrides = {
      "performer.model": model,
      "librarian.model": model,
      verifier: "off",
      scribe: "off",
      auditor: "off",
    };
    const rows: { question: Question; isRight: boolean; calls: number; tokens: number }[] = [];
    let conversation: string | undefined;
    let second = "";
    for (const question of QUESTIONS.slice(0, limit)) {
      const setUp = question.kind === "follow-up" ? { conversation } : { overrides };
      const { said, shown } = await say(session, { text: question.asks, ...setUp });
      const turn = state.turns.get(parsePointer(said.turn).id);
      const [calls, tokens] = [turn?.calls?.length ?? 0, turn?.tokens ?? 0];
      const cites = question.cites.map((file) => (file === SECOND_SOURCE ? second : file));
      const cited = said.reply?.citations ?? [];
      const isRight =
        question.says.every((words) => words.test(said.reply?.text.replace(/\[S\d+\]/g, "") ?? "")) &&
        isRightlyCited(session, cites, cited);
      rows.push({ question, isRight, calls, tokens });
      console.log(
        `### ${question.asks}\n\n${shown?.body}\n\n(${isRight ? "right" : "WRONG"}; ${calls} calls, ${tokens} tokens)\n`,
      );
      conversation = said.conversation;
      second = [...new Set(cited.map((pointer) => fileAt(session, pointer)))][1] ?? "";
    }
    const right = rows.filter(({ isRight }) => isRight).length;
    const most = Math.max(
      ...rows.flatMap(({ question, calls }) => (question.kind === "summary" ? calls : [])),
    );
    console.log(`${right} of ${rows.length} right and rightly cited. A summary took at most ${most} calls.`);
    if (model !== OFFLINE && (rows.length - right > QUESTIONS.length - NEEDED || most > CALLS_FOR_A_SUMMARY))
      process.exitCode = 1;
  }),
);
