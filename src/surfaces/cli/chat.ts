import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { count } from "../../base/core/words.ts";
import { conversationNamed } from "../../features/conversation/local-turn.ts";
import { afterReply, converse, type SetUpInput } from "../../features/conversation/operations.ts";
import { listProposals, mergeProposal, rejectProposal } from "../../features/review/operations.ts";
import { BackgroundUpkeep } from "../../features/upkeep/background.ts";
import { castOf } from "../../kernel/agents/calling/cast.ts";
import { OFFLINE } from "../../kernel/library/governance/binding.ts";
import { titleOf } from "../../kernel/library/manifest.ts";
import type { Contexts } from "../../kernel/operations/operation.ts";
import { performWith } from "../../kernel/operations/perform.ts";
import { onInterruption } from "./interruption.ts";
import { messagesFrom } from "./messages.ts";
import type { Terminal } from "./terminal.ts";

const LEAVING = /^\/?(quit|exit)$/i;
/** What the prompt itself offers, written as at the command line, so that the whole loop fits in one window. */
const REVIEWING = /^(?:carrel |\/)(proposals|merge|reject)(?: +(\d+))?(?: +(?:--reason +)?"?(.*?)"?)?$/;

type Chat = Contexts["session"] & { terminal: Terminal; interruption: AbortController };

export async function chat(context: Chat, setUp: SetUpInput): Promise<void> {
  const { terminal, library, interruption } = context;
  terminal.print(greeting(context, setUp));
  const upkeep = new BackgroundUpkeep(context);
  try {
    await talk(context, setUp, upkeep);
  } finally {
    if (upkeep.isBusy) terminal.progress("Finishing the upkeep. Ctrl-C leaves it for next time.");
    const forget = onInterruption(
      () => interruption.abort(),
      () => true,
    );
    await upkeep.finish().finally(forget);
  }
  terminal.print(upkeep.news());
  // What upkeep has just done is no longer overdue.
  if (!library.forge) await library.refresh();
}

async function talk(context: Chat, setUp: SetUpInput, upkeep: BackgroundUpkeep): Promise<void> {
  const { terminal, library, interruption } = context;
  let { conversation } = setUp;
  const onRecorded = (recorded: { conversation: string }): void => {
    conversation = recorded.conversation;
  };
  for await (const message of messagesFrom(terminal.streams, () => interruption.abort())) {
    if (LEAVING.test(message.trim())) break;
    try {
      terminal.streams.stdout.write("\n");
      await library.refresh();
      const reviewing = REVIEWING.exec(message.trim());
      if (reviewing) terminal.print(await review(context, reviewing));
      else if (message.trim()) {
        const options = conversation === setUp.conversation ? setUp : { conversation };
        const exchange = await converse(context, message, options, { onRecorded });
        conversation = exchange.said.conversation;
        terminal.print(afterReply(exchange));
      }
    } catch (error) {
      if (!(error instanceof CarrelError)) throw error;
      terminal.warn(error.message);
    }
    if (interruption.signal.aborted) break;
    // Only between a reply and the next prompt, so that it breaks into neither.
    terminal.print(upkeep.news());
  }
  if (conversation)
    terminal.print(`\nAll of it is on the record. To go on: \`carrel chat --conversation ${conversation}\``);
}

async function review(context: Chat, [, verb, digits, reason]: RegExpExecArray): Promise<string> {
  const number = digits === undefined ? undefined : Number(digits);
  if (verb !== "proposals" && number === undefined)
    throw new CarrelError("usage", "Say which proposal.", `Write \`/${verb} NUMBER [reason]\`.`);
  const operation = verb === "merge" ? mergeProposal : verb === "reject" ? rejectProposal : listProposals;
  return String((await performWith(operation, context, { number, reason }, { text: true })).text);
}

function greeting({ model, machine, library }: Chat, options: SetUpInput): string {
  const { rules, manifest, map } = library.main;
  const known =
    options.conversation === undefined ? null : conversationNamed(library.state, options.conversation);
  const { binding } = castOf(
    rules,
    known ?? { template: options.template ?? rules.settings().template, model, overrides: options.set },
    machine.env,
  ).performer;
  const titles = manifest.works.first(3).map((work) => `“${plain(titleOf(library.main.corrected(work)))}”`);
  return [
    `**Carrel** · ${count(manifest.works.size(), "work")} · ${count(map.size(), "edge")} on the map`,
    ...(titles.length > 0 ? [`Among the holdings: ${titles.join(", ")}.`] : []),
    binding === OFFLINE
      ? "Offline: answers are quotations from your holdings. Set ANTHROPIC_API_KEY or OPENAI_API_KEY to talk with a model."
      : `You are talking with ${binding}.`,
    "Type or paste a question, and press Enter.",
    "/help lists the commands; /proposals, /merge N and /reject N REASON review; /quit leaves.",
  ].join("\n");
}
