import { z } from "zod";
import type { LocalModels } from "../../../base/local-models/models.ts";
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
import { type Allowance, type LocalOpinion, withEntailment } from "./entailment/local-verifier.ts";
import { isSettled, withSecondOpinion } from "./entailment/second-opinion.ts";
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
  allowance: Allowance;
}

type Ruled = { judged: Judged[]; hadEvidence: boolean } | Failure;

/** The verifier's rulings. Where the entailment model is installed, `offline` gives a second opinion on a hosted one's. */
export async function judge(agents: AgentContext, part: Part, docket: Docket): Promise<Ruled> {
  const { caller, models } = agents;
  const first = await rule(agents, part, docket);
  if ("cause" in first || !models.entailment || caller.playing(part).binding === OFFLINE) return first;
  const settled = new Set(first.judged.filter(isSettled).map(({ claim }) => claim));
  const statements = docket.statements.filter(({ span }) => settled.has(docket.text.pointer(span)));
  if (statements.length === 0) return first;
  const second = await rule(agents, { ...part, binding: OFFLINE, standIns: [] }, { ...docket, statements });
  if ("cause" in second) {
    caller.tell(`There is no second opinion from the offline verifier. ${second.message}`);
    return first;
  }
  if (second.judged.some((one) => "verdict" in one && one.entailment?.outcome === "over-limit"))
    caller.tell(
      "The offline verifier reached its limit for one text, so the last claims have no second opinion by entailment.",
    );
  return { ...first, judged: first.judged.map((one) => withSecondOpinion(one, second.judged)) };
}

/** The verifier sorts each statement and rules on it, and code checks that. With no evidence at all, no model is called. */
async function rule(agents: AgentContext, part: Part, docket: Docket): Promise<Ruled> {
  const { view, caller } = agents;
  const { text, statements, context, isDeliberation, allowance } = docket;
  const question = docket.question?.text() ?? null;
  const evidence = gather(agents, statements, question ?? "", caller.playing(part).binding === OFFLINE);
  const { dossier } = evidence;
  const byRules = async ({ entailment }: LocalModels): Promise<{ rulings: LocalOpinion[] }> => {
    const sort = (isAsserted: boolean): { statement: Statement; opinion: Opinion }[] =>
      statements.map((statement, at) => ({
        statement,
        opinion: { statement: at + 1, ...opinionByRules(view, statement, evidence, isAsserted) },
      }));
    const sorted = sort(false);
    const cases =
      question === null && sorted.every(({ opinion }) => opinion.kind === "none") ? sort(true) : sorted;
    if (!entailment) return { rulings: cases.map(({ opinion }) => opinion) };
    const rulings = await withEntailment(view, entailment, evidence, cases, allowance);
    if (allowance.failure)
      caller.tell(
        `The entailment model, ${entailment.name}, could not be run, so only wording was compared. ${allowance.failure}`,
      );
    return { rulings };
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
    ? { answer: await byRules({}) }
    : await ask<{ rulings: LocalOpinion[] }>(agents, {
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
    if (!opinion) return [];
    const { entailment } = opinion;
    const ruling = checks.judge(statement, opinion);
    return entailment && "verdict" in ruling ? { ...ruling, entailment } : ruling;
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
