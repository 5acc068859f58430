import { CarrelError, misuse } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import type { FixCheck } from "../../kernel/library/finding-kind.ts";
import type { Invocation, SlashCommand } from "../../kernel/operations/slash-command.ts";
import type { Finding } from "../../kernel/record/rows.ts";
import type { RecordState } from "../../kernel/record/state.ts";
import { draftDisposal, draftLook } from "./disposal.ts";
import { findingsText } from "./list.ts";
import { Disposition } from "./record.ts";
import { isRepeat } from "./repeat.ts";
import { salvage, score } from "./salvage.ts";

const DISPOSAL = /^(?<numbers>(?:#?\d{1,9}[\s,:]+)+)(?<word>[a-z]+)(?:[\s,:;.–—-]+(?<reason>.*))?$/is;

const AFTER_CHECK: Record<FixCheck["outcome"], string> = {
  confirmed: "is fixed, and code confirms it.",
  reopened: "is not fixed, so it is open again.",
  unverifiable: "is recorded as fixed, on your word alone.",
  waiting: "will be confirmed or reopened as soon as code can tell.",
};

/** Looking decides nothing, so it counts even in an issue's opening text, which others could have edited. */
async function administratorLooking({ worker, turn }: Invocation): Promise<Administrator | null | undefined> {
  return turn.alias === undefined
    ? worker.keyboard
    : worker.connection?.permissions.administrator(turn.actor);
}

const findings: SlashCommand = {
  name: "findings",
  takes: "[all]",
  does: "lists what the watchers have found, and starts the count again",
  async run(invocation) {
    const all = invocation.argument.toLowerCase() === "all";
    if (invocation.argument && !all)
      throw misuse(findings, "To dispose of a finding, use `/finding`. This command only lists them.");
    const administrator = await administratorLooking(invocation);
    return (draft) => {
      if (administrator) draftLook(draft, administrator);
      return paragraphs(
        findingsText(invocation.worker.library, { all }),
        !administrator &&
          draft.state.tally().findings > 0 &&
          "They stay new until an administrator writes `/findings` in an issue.",
      );
    };
  },
};

function findingNumbered(state: RecordState, number: number): Finding {
  const [found] = state.findings.where("number", number);
  if (found) return found;
  const remedy = "`/findings` lists them with their numbers.";
  throw new CarrelError("not-found", `There is no finding ${number}, so nothing changed.`, remedy);
}

function disposalIn(argument: string): {
  numbers: number[];
  disposition?: Disposition | undefined;
  reason: string;
} {
  const { numbers = "", word = "", reason = "" } = DISPOSAL.exec(argument)?.groups ?? {};
  const disposition = Disposition.safeParse(word.toLowerCase()).data;
  return { numbers: [...new Set(numbers.match(/\d+/g)?.map(Number))], disposition, reason };
}

function putAside(number: number, disposition: Disposition): string {
  return disposition === "later"
    ? `Finding ${number} is put off. It stays on the list, and out of the count.`
    : `Finding ${number} is expected, and will not be raised again.`;
}

/** What she was told when she last disposed of it. */
function toldBefore({ number, history }: Finding): string {
  const { step = "fixed", why = "" } = history.at(-1) ?? {};
  if (step === "later" || step === "expected") return putAside(number, step);
  return `Finding ${number} ${step === "fixed" ? AFTER_CHECK.waiting : `${AFTER_CHECK[step]} ${why}`}`;
}

const finding: SlashCommand = {
  name: "finding",
  takes: "NUMBERS fixed|later|expected REASON",
  does: "disposes of findings",
  needs: "administrator",
  done(view, argument) {
    const { numbers, disposition, reason } = disposalIn(argument);
    const repeated = numbers
      .flatMap((number) => view.state.findings.where("number", number))
      .filter((one) => disposition && isRepeat(view, one, disposition, reason));
    return (repeated.length === numbers.length && paragraphs(...repeated.map(toldBefore))) || null;
  },
  async run({ worker: { library }, turn, argument, administrator }) {
    const decider = await administrator();
    const { numbers, disposition, reason } = disposalIn(argument);
    if (!disposition) throw misuse(finding, "Give the finding's number, and then fixed, later or expected.");
    if (!reason.trim()) throw misuse(finding, "Say why.");
    return (draft) => {
      const named = numbers.map((number) => findingNumbered(draft.state, number));
      const decision = { disposition, reason, command: turn.id };
      const answers = named.map((one) => {
        if (isRepeat(library, one, disposition, reason)) return toldBefore(one);
        const check = draftDisposal(draft, library, decider, one, decision);
        if (check) return `Finding ${one.number} ${AFTER_CHECK[check.outcome]} ${check.grounds}`;
        return putAside(one.number, disposition);
      });
      return paragraphs(...answers);
    };
  },
};

export const FINDING_COMMANDS = [findings, finding, score, salvage];
