import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { conversationNamed } from "../../features/conversation/local-turn.ts";
import { type Exchange, say } from "../../features/conversation/say.ts";
import { merge, reject } from "../../features/review/decide.ts";
import { decidedText, proposalsText } from "../../features/review/text.ts";
import { castOf } from "../../kernel/agents/calling/cast.ts";
import { OFFLINE } from "../../kernel/library/governance/binding.ts";
import { titleOf } from "../../kernel/library/manifest.ts";
import type { Session } from "../../kernel/operations/session.ts";
import type { Context } from "./context.ts";
import type { ConversationOptions } from "./conversation-commands.ts";
import { messagesFrom } from "./messages.ts";

const LEAVING = /^\/?(quit|exit)$/i;
/** What the prompt itself offers, written as at the command line, so that the whole loop fits in one window. */
const REVIEWING = /^(?:carrel |\/)(proposals|merge|reject)(?: +(\d+))?(?: +(?:--reason +)?"?(.*?)"?)?$/;

/** Says one thing. For people, the reply is printed as soon as it is recorded, and its score when that comes. */
export async function converse(
  context: Context,
  session: Session,
  text: string | Buffer,
  options: ConversationOptions,
): Promise<Exchange> {
  const { terminal, model } = context;
  const known =
    options.conversation === undefined
      ? null
      : conversationNamed(session.library.state, options.conversation);
  if (known && model !== undefined && model !== known.model) {
    terminal.warn(`--model binds only a new conversation, so ${known.id} keeps its own models.`);
  }
  if (known && (options.template || options.set))
    terminal.warn(
      `--template and --set apply only to a new conversation. In ${known.id}, use /template or /swap.`,
    );
  const exchange = await say(
    session,
    { text, ...options, overrides: options.set, model },
    ({ body, sources }) => {
      if (!terminal.json) terminal.print(`${paragraphs(body, sources && `**Sources**\n${sources}`)}\n`);
    },
  );
  const { shown, failure, said } = exchange;
  if (terminal.json || failure) return exchange;
  if (!shown && said.sitting) terminal.print("It makes no report. `/grove` is how you go to look.");
  else if (!shown) terminal.print(`Recorded as ${said.turn.replace(/^turn:|#.*/g, "")}, and not answered.`);
  else
    terminal.print(shown.signature ? paragraphs(shown.remarks, shown.signature, shown.gallery) : shown.body);
  return exchange;
}

export async function chat(context: Context, session: Session, options: ConversationOptions): Promise<void> {
  const { terminal } = context;
  let { conversation } = options;
  terminal.print(greeting(context, session, options));
  for await (const message of messagesFrom(terminal.streams, () => context.interruption.abort())) {
    if (LEAVING.test(message.trim())) break;
    try {
      terminal.streams.stdout.write("\n");
      await session.library.refresh();
      const reviewing = REVIEWING.exec(message.trim());
      if (reviewing) terminal.print(await review(session, reviewing));
      else if (message.trim()) {
        const { said, failure } = await converse(
          context,
          session,
          message,
          conversation === options.conversation ? options : { conversation },
        );
        conversation = said.conversation;
        if (failure) throw failure;
      }
    } catch (error) {
      if (!(error instanceof CarrelError)) throw error;
      terminal.warn(error.message);
    }
    if (context.interruption.signal.aborted) break;
  }
  if (conversation)
    terminal.print(`\nAll of it is on the record. To go on: \`carrel chat --conversation ${conversation}\``);
}

async function review(session: Session, [, verb, digits, reason]: RegExpExecArray): Promise<string> {
  const number = digits === undefined ? undefined : Number(digits);
  if (verb === "proposals") return proposalsText(session, number);
  if (number === undefined)
    throw new CarrelError("usage", "Say which proposal.", `Write \`/${verb} NUMBER [reason]\`.`);
  return verb === "merge"
    ? decidedText(await merge(session, number, reason), "Merged")
    : decidedText(await reject(session, number, reason ?? ""), "Rejected");
}

function greeting({ model, machine }: Context, { library }: Session, options: ConversationOptions): string {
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
