import { z } from "zod";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import type { Reading } from "../../../kernel/disclosure/reading.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import { opinionByRules } from "./by-rules.ts";
import { Checks, type Judged } from "./checks.ts";
import { isOwnView, OF_A_DELIBERATION } from "./deliberation.ts";
import type { Dossier } from "./dossier.ts";
import { gather } from "./evidence.ts";
import { Opinion } from "./opinion.ts";
import type { Statement } from "./statements.ts";

const Opinions = z.object({ rulings: z.array(Opinion) });

const FORMS: Partial<Record<Statement["form"], string>> = {
  heading: "(heading) ",
  "header-row": "(column heads) ",
  row: "(table row) ",
  quotation: "(block quotation) ",
  code: "(code) ",
};

/** What one call is about. */
export interface Docket {
  text: Reading;
  statements: Statement[];
  /** What is shown of the text: those statements, and any around them. */
  context: Statement[];
  /** What she asked. Null when the text is no reply. */
  question: Reading | null;
  /** The text is the result of a sitting. */
  isDeliberation?: boolean;
}

/** The verifier sorts each statement and rules on it, and code checks that. With no evidence at all, no model is called. */
export async function judge(
  agents: AgentContext,
  part: Part,
  docket: Docket,
): Promise<{ judged: Judged[]; hadEvidence: boolean } | Failure> {
  const { view, caller } = agents;
  const { text, statements, context, isDeliberation } = docket;
  const question = docket.question?.text() ?? null;
  const evidence = gather(agents, statements, question ?? "", caller.playing(part).binding === OFFLINE);
  const { dossier } = evidence;
  const byRules = (): z.infer<typeof Opinions> => {
    const opinions = (isAsserted: boolean): Opinion[] =>
      statements.map((one, at) => ({
        statement: at + 1,
        ...opinionByRules(view, one, evidence, isAsserted),
      }));
    const sorted = opinions(false);
    return {
      rulings: question === null && sorted.every(({ kind }) => kind === "none") ? opinions(true) : sorted,
    };
  };
  const lines = context.flatMap((statement) => {
    const number = statements.indexOf(statement) + 1;
    return [
      number ? `Statement ${number}: ` : "Not for ruling: ",
      FORMS[statement.form] ?? "",
      ...cited(text, statement, dossier),
      "\n",
    ];
  });
  const hadEvidence = dossier.exhibits.length > 0;
  const result = !hadEvidence
    ? { answer: byRules() }
    : await ask(agents, {
        part,
        codec: "claims/v2",
        material: [
          "# Sources\n\n",
          ...dossier.numbering.pieces,
          ...(docket.question
            ? ["# Her question\n\n", ...docket.question.quotations(), "\n\n# The reply\n\n"]
            : ["# The text\n\nShe has asked for this to be checked, so whatever it asserts is a claim.\n\n"]),
          ...(isDeliberation ? [OF_A_DELIBERATION] : []),
          ...lines,
        ],
        shape: Opinions,
        complete: ({ rulings }) =>
          statements.every((_, at) => rulings.some(({ statement }) => statement === at + 1)),
        offline: byRules,
      });
  if ("cause" in result) return result;
  const checks = new Checks(view, { text, question }, dossier);
  const judged = statements.flatMap((statement, at): Judged | [] => {
    const opinion = result.answer.rulings.find((one) => one.statement === at + 1);
    if (opinion && isDeliberation && isOwnView(statement, opinion))
      return { claim: text.pointer(statement.span), kind: "none" };
    return opinion ? checks.judge(statement, opinion) : [];
  });
  return { judged, hadEvidence };
}

/** A statement's words, with the source and the sentences that each of its citations stands for. */
function cited(text: Reading, { span, labels, written }: Statement, dossier: Dossier): Piece[] {
  let { start } = span;
  const labelled = labels.flatMap((label) => {
    const before = text.quotations({ start, end: Math.min(label.start, span.end) });
    start = label.end;
    const places = label.pointers.map((pointer) => {
      const [first, ...rest] = dossier.exhibitsAt(pointer);
      const what = label.pictured?.includes(pointer) ? "a picture in " : "";
      return first ? `${what}${first.source}, ${[first.n, rest.at(-1)?.n].filter(Boolean).join("-")}` : "";
    });
    return [...before, places.some(Boolean) ? `[cites ${places.filter(Boolean).join("; ")}]` : ""];
  });
  const sources = dossier.exhibits.filter(({ work }) =>
    written.some(({ works }) => works.some(({ id }) => id === work)),
  );
  const named = [...new Set(sources.map(({ source }) => source))];
  return [
    ...labelled,
    ...(start < span.end ? text.quotations({ start, end: span.end }) : []),
    named.length > 0 ? ` [names ${named.join("; ")}]` : "",
  ];
}
