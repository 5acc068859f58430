// Five questions on which trial reports disagree, each put to a chorus and to a plain reply.
import { join } from "node:path";
import { parsePointer } from "../src/base/core/pointer.ts";
import { say } from "../src/features/conversation/say.ts";
import { add } from "../src/features/holdings/add.ts";
import { quotedText } from "../src/kernel/disclosure/reading.ts";
import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import type { Session } from "../src/kernel/operations/session.ts";
import { spendKeys } from "../src/kernel/record/state.ts";
import { pairsOf, Question, shareOf } from "./replies-material.ts";
import { inScratchLibrary, linesOf, runTrial } from "./role-trial.ts";

/** Each side is the ids of the doctors' findings, one for each paper. The choice of them is model-labelled. */
const DISPUTES = [
  { asks: "Do food supplements lower LDL cholesterol?", yes: [11564], no: [11434, 12136, 12398] },
  {
    asks: "Do programmes of education or better-organised care lower HbA1c in people with diabetes?",
    yes: [12786],
    no: [11559],
  },
  {
    asks: "In primary care, does adding a talking treatment relieve depression more than usual care does?",
    yes: [12716],
    no: [13818],
  },
  {
    asks: "Do treatments other than drugs improve quality of life in irritable bowel syndrome?",
    yes: [12798],
    no: [11693],
  },
  { asks: "Does extra nutrition shorten the stay of patients in intensive care?", yes: [11332], no: [12161] },
];
const FORMS = { reply: "", chorus: "/chorus " };

/** How many of a side's papers are cited, and in how many the cited text holds what the doctors marked. */
function coverage({ library }: Session, cited: string[], side: Question[]): [number, number] {
  const from = ({ paper }: Question): string[] =>
    cited.filter((pointer) => library.main.held(parsePointer(pointer).id)?.file.name === paper);
  const isHeld = (finding: Question): boolean => {
    const pairs = from(finding).flatMap((pointer) => pairsOf(quotedText(library, pointer)));
    return finding.evidence.some((marked) => shareOf(pairsOf(marked), pairs) >= 0.7);
  };
  return [side.filter((finding) => from(finding).length > 0).length, side.filter(isHeld).length];
}

function spentToday({ library }: Session): number {
  return library.state.spend.get(spendKeys(new Date().toISOString(), "").day)?.tokens ?? 0;
}

await runTrial(
  async (trial) => {
    const { data, model, own } = trial;
    if (model === OFFLINE) return console.log("Nothing was measured: a chorus needs --model.");
    const findings = linesOf(join(data, "trials", "questions.jsonl"), Question);
    const disputes = DISPUTES.filter((_, at) => !own.question || Number(own.question) === at + 1);
    const forms = Object.entries(FORMS).filter(([form]) => !own.form || own.form === form);
    if (disputes.length * forms.length === 0) throw new Error("There is no such question or form.");
    await inScratchLibrary(trial, async (session) => {
      await add(session, [join(data, "trials", "papers")], { merge: true, model: OFFLINE });
      for (const dispute of disputes)
        for (const [form, command] of forms) {
          const text = `${command}${dispute.asks} My trial reports seem to disagree.`;
          const overrides = { scribe: "off", auditor: "off" };
          const before = spentToday(session);
          const { said, shown } = await say(session, { text, model, overrides });
          const cited = said.reply?.citations ?? [];
          const tokens = spentToday(session) - before;
          console.log(`### ${form}: ${dispute.asks}\n\n${shown?.body}\n\n${tokens} tokens.`);
          for (const name of ["yes", "no"] as const) {
            const side = findings.filter(({ id }) => dispute[name].includes(id));
            const [papers, marked] = coverage(session, cited, side);
            console.log(
              `“${name}”: ${papers} of ${side.length} papers cited, ${marked} with the marked words.`,
            );
            if (form === "chorus" && papers === 0) process.exitCode = 1;
          }
        }
    });
  },
  { question: "1-5", form: "reply|chorus" },
);
