import { randomBytes } from "node:crypto";
import type { Actor } from "../../../base/core/actor.ts";
import { CarrelError, misuse } from "../../../base/core/errors.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import { castFileOf } from "../casts.ts";
import { ADJOURN_ADVICE } from "./abandoned.ts";
import { estimate } from "./estimate.ts";
import type { Form, HowMany } from "./form.ts";
import { checkNames } from "./named.ts";
import { SittingTables } from "./record.ts";
import { endOf, lastMessageBefore, readRequest } from "./request.ts";
import { NEEDS_A_MODEL, titleOf } from "./wording.ts";

/** The command that convenes a sitting. `pointer` is where its argument lies. */
export interface ConveningCommand {
  turn: string;
  conversation: string;
  actor: Actor;
  pointer: string;
}

/**
 * Makes sure that a sitting can be held. Returns the step that opens it on the record and words its announcement,
 * which is empty for a silent one.
 */
export function convene(
  agents: AgentContext,
  form: Form,
  argument: string,
): (draft: Drafting, command: ConveningCommand) => string {
  const { view, cast } = agents;
  const asked = readRequest(view, form, argument);
  const plan = form.plan(view, asked);
  const bindings = [...new Set(plan.models.map((model) => cast.bindingFor(model)))];
  if (bindings.includes(OFFLINE)) throw new CarrelError("not-allowed", NEEDS_A_MODEL, "");
  const { seed = randomBytes(8).toString("hex"), ...settings } = asked.settings;
  const calls = {
    least: plan.calls.least + (plan.remembering?.least ?? 0),
    most: plan.calls.most + (plan.remembering?.most ?? 0),
  };

  return (draft, command) => {
    const { turn, conversation, actor } = command;
    if (draft.state.of(SittingTables).convenedBy(turn))
      throw new CarrelError("usage", "A comment can convene only one sitting.", "Send the other by itself.");
    const message = plan.topicless || asked.topic ? null : lastMessageBefore(view, command);
    const topic = asked.topic
      ? endOf(command.pointer, asked.topic)
      : message && pointerTo("turn", message.id);
    if (!topic && !plan.topicless) throw misuse(form, "Say what it is to sit on.");
    const matter = message ? Reading.at(view, pointerTo("turn", message.id)).text() : asked.topic;
    checkNames(view, matter, castFileOf(view, form.name).sees, settings.missing);
    const { mode } = asked;
    const opening = { form: form.name, mode, settings, conversation, turn, topic, seed, calls, bindings };
    const number = draft.state.of(SittingTables).all.size() + 1;
    draft.add({ type: "sitting.opened", sitting: number, ...opening, silent: plan.silent, actor });
    if (plan.silent) return "";
    const tokens = estimate(agents, form, plan, { number, turn, topic });
    const budget = view.main.rules.settings().budgets.sitting;
    return paragraphs(
      `**${titleOf({ ...opening, number })}** is convened${message ? `, on your last message (${message.id})` : ""}. ` +
        `It will make ${range(calls)} ${calls.most === 1 ? "call" : "calls"}, and its result is then checked like any reply. ` +
        `That is likely to cost about ${range(tokens)} tokens in all, and more if a model thinks at length or an answer is sent back. ` +
        (tokens.reading > 0
          ? `Seats that open your papers can use at most ${tokens.reading.toLocaleString("en")} more. `
          : "") +
        `Its budget is ${budget.toLocaleString("en")} tokens${tokens.most > budget ? ", so it may be suspended before its end" : ""}. ` +
        ADJOURN_ADVICE,
      plan.remark?.(bindings),
    );
  };
}

function range({ least, most }: HowMany): string {
  return [...new Set([least, most])].map((end) => end.toLocaleString("en")).join(" to ");
}
