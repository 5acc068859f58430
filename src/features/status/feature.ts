import { timestamp } from "../../base/core/machine.ts";
import { bullets, count } from "../../base/core/words.ts";
import type { Feature } from "../../kernel/feature.ts";
import { inMoney } from "../../kernel/library/governance/money.ts";
import { pullOf } from "../../kernel/library/proposal-name.ts";
import { everywhere, NO_INPUT, operation } from "../../kernel/operations/operation.ts";
import { lapseOf, lastDone } from "../backup/lapses.ts";
import { overdueUpkeep } from "../upkeep/overdue.ts";
import { usageOf } from "../usage/usage.ts";

/** It gives numbers, and no title or message, so that any role may be told all of it. */
const status = operation({
  name: "status",
  does: "says what waits for the researcher: proposals, findings, an overdue backup or other upkeep, and today's spending",
  returns:
    "`{proposals: [{number, kind, pull}], findings: {open, new}, backup: {last, overdue, advice}, upkeep: {overdue, advice}, today: {calls, tokens, cost, unpriced, currency}}`",
  needs: "reader",
  input: NO_INPUT,
  run({ library, machine }) {
    const { state } = library;
    const { currency, by } = usageOf(library, machine.now());
    const day = timestamp(machine.now()).slice(0, 10);
    const used = by.day.find(({ id }) => id === day);
    const { calls = 0, input = 0, output = 0, cost = null, unpriced = [] } = used ?? {};
    const lapse = lapseOf(library, "backup");
    return {
      proposals: state.proposals
        .where("status", "open")
        .map(({ number, kind }) => ({ number, kind, pull: pullOf(library, number) })),
      findings: { open: state.findings.where("status", "open").length, new: state.tally().findings },
      backup: {
        last: lastDone(library, "backup"),
        overdue: lapse !== null,
        advice: lapse && `${lapse.problem} ${lapse.remedy}`,
      },
      upkeep: overdueUpkeep(library),
      today: { calls, tokens: input + output, cost, unpriced, currency },
    };
  },
  text({ proposals, findings, backup, upkeep, today }, { library }) {
    const cost =
      today.cost === null
        ? ""
        : `, which cost ${today.unpriced.length > 0 ? "at least " : ""}${inMoney(today.cost, today.currency ?? "")}`;
    return bullets([
      proposals.length > 0
        ? `${count(proposals.length, "proposal waits", "proposals wait")} for a decision: ${proposals.map(({ number, kind, pull }) => `${library.forge ? (pull ? `#${pull}` : "a new one") : number} (${kind})`).join(", ")}.`
        : "No proposal waits for a decision.",
      findings.open > 0
        ? `${count(findings.open, "finding is", "findings are")} open${findings.new > 0 ? `, ${findings.new} of them new` : ""}. \`/findings\` lists them.`
        : "No finding is open.",
      backup.advice ??
        (backup.last
          ? `The last good backup was made on ${backup.last.slice(0, 10)}.`
          : "No backup has been made. `carrel mirror --backup ADDRESS` makes one."),
      ...(upkeep.advice ? [upkeep.advice] : []),
      today.calls > 0
        ? `Today (UTC), models have used ${count(today.tokens, "token")} in ${count(today.calls, "call")}${cost}.`
        : "No provider's model has been called today (UTC).",
    ]);
  },
  on: everywhere("Status"),
});

export default { operations: [status] } satisfies Feature;
