import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { waitingNotice } from "../../../kernel/library/view.ts";
import type { OtherSentence, Ruling, Verification } from "../../../kernel/record/events/agents.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { claimsAmong, isUpheld, ONLY_QUOTATIONS } from "../tally.ts";
import type { Judged } from "./checks.ts";
import { worthChecking } from "./deliberation.ts";
import { PAIRS_PER_TEXT } from "./entailment/local-verifier.ts";
import { judge } from "./judge.ts";
import { isExactQuotation, passagesCited, type Statement, statementsOf } from "./statements.ts";

const STATEMENTS_PER_CALL = 40;
const MOST_STATEMENTS = 400;
/** Of a text with more statements than this, a call is shown only its own and those just before. */
const SHOWN_WHOLE = 120;
const SHOWN_BEFORE = 10;

/** Accounts for every sentence of a text, and does the sum. `reply` is the turn, if the text is one. */
export async function verify(
  agents: AgentContext,
  part: Part,
  text: Reading,
  reply?: Turn,
): Promise<Verification> {
  const { view, caller, keptTo } = agents;
  const answer = reply?.answer;
  const said = statementsOf(view, text, reply);
  const isDeliberation = reply?.sitting !== undefined;
  const all = isDeliberation ? worthChecking(agents, said, reply) : said;
  const passedOver = said
    .filter((one) => !all.includes(one))
    .map(({ span }): OtherSentence => ({ claim: text.pointer(span), kind: "none" }));
  const statements = all.slice(0, MOST_STATEMENTS);
  const result = (judged: Judged[], unscored: Verification["unscored"]): Verification => {
    const rulings = judged.filter((one): one is Ruling => "verdict" in one);
    const claims = claimsAmong(rulings);
    return {
      binding: caller.playing(part).binding,
      score: unscored ? null : percentage(claims.filter(isUpheld).length, claims.length),
      rulings,
      others: [...judged.filter((one): one is OtherSentence => !("verdict" in one)), ...passedOver],
      skipped: all.length - statements.length,
      unscored,
      ...(keptTo && { keptTo }),
    };
  };
  const quotations = new Set(answer ? statements.filter((one) => isExactQuotation(view, one, text)) : []);
  if (answer?.citations.length && quotations.size === said.length)
    return result(
      statements.map((one) => asQuoted(text, one)),
      onlyQuotations(answer.citations.length),
    );

  const asked = answer && reply?.answers;
  if (asked) caller.exchange.add(asked);
  const question = asked ? Reading.at(view, `turn:${asked}`) : null;
  const judged: Judged[] = [];
  const allowance = { pairs: PAIRS_PER_TEXT };
  let hadEvidence = false;
  for (let start = 0; start < statements.length; start += STATEMENTS_PER_CALL) {
    const end = start + STATEMENTS_PER_CALL;
    const batch = statements.slice(start, end);
    const around = all.length <= SHOWN_WHOLE ? all : all.slice(Math.max(0, start - SHOWN_BEFORE), end);
    // The sentence before a claim says what its "it" means.
    const context = isDeliberation
      ? said.filter((one, at) => batch.some((claim) => claim === one || claim === said[at + 1]))
      : around;
    const ruled = await judge(agents, part, {
      text,
      statements: batch,
      context,
      question,
      isDeliberation,
      allowance,
    });
    if ("cause" in ruled) return result([], ruled);
    judged.push(...ruled.judged);
    hadEvidence ||= ruled.hadEvidence;
  }

  const claims = claimsAmong(judged.filter((one): one is Ruling => "verdict" in one));
  if (claims.length === 0) {
    const isEmpty = judged.every(({ kind }) => kind === "none");
    const message = `No score: there is no claim ${isEmpty ? "here to check" : "about your holdings here"}.`;
    return result(judged, { cause: "no-claims", message });
  }
  if (!hadEvidence) {
    const message =
      `There is nothing in the holdings to check this against. ${waitingNotice(view) ?? ""}`.trim();
    return result(judged, { cause: "no-holdings", message });
  }
  const quoted = new Set([...quotations].map(({ span }) => text.pointer(span)));
  const isOnlyQuoted = judged.every(
    (one) => one.kind === "none" || ("verdict" in one && isUpheld(one) && quoted.has(one.claim)),
  );
  return result(judged, isOnlyQuoted ? onlyQuotations(answer?.citations.length ?? 0) : null);
}

/** One fault in 300 claims is not 100%. */
function percentage(part: number, whole: number): number {
  return Math.min(part < whole ? 99 : 100, Math.round((100 * part) / whole));
}

function asQuoted(text: Reading, statement: Statement): Ruling {
  const cites = passagesCited(statement);
  return { claim: text.pointer(statement.span), evidence: cites, grounds: "", verdict: "supported", cites };
}

function onlyQuotations(quotations: number): Verification["unscored"] {
  const [are, answer] =
    quotations === 1 ? ["The quotation is", "it answers"] : ["The quotations are", "they answer"];
  return {
    cause: ONLY_QUOTATIONS,
    message: `${are} exact. Nobody has judged whether ${answer} your question.`,
  };
}
