import { z } from "zod";
import { paragraphs } from "../../base/core/words.ts";
import { turnText } from "../../kernel/disclosure/withdrawn.ts";
import type { Overrides } from "../../kernel/library/governance/overrides.ts";
import { type Contexts, operation } from "../../kernel/operations/operation.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { forCommandLine } from "./display/offers.ts";
import type { ReplyText } from "./display/reply.ts";
import { conversationNamed } from "./local-turn.ts";
import { offersIn } from "./offers/text.ts";
import { type Exchange, say, type TurnListener } from "./say.ts";

export const SetUpInput = z.object({
  conversation: z.string().optional().describe("go on with a conversation (default: begin a new one)"),
  template: z.string().optional().describe("the set-up of a new conversation"),
  set: z
    .array(
      z.string().regex(/^[\w.-]+=\S+$/, "Write SETTING=VALUE, such as threshold=85 or verifier.model=opus."),
    )
    .transform((settings): Overrides => Object.fromEntries(settings.map((one) => one.split(/=(.*)/, 2))))
    .optional()
    .describe("depart from the template; may be repeated"),
});
export type SetUpInput = z.output<typeof SetUpInput>;
export const SET_UP_USAGE = "--conversation <id> --template <name> --set <setting=value>";

export const sayOperation = operation({
  name: "say",
  does: "asks a question, or gives a slash command",
  returns:
    "`{conversation, turn, reply: {id, text, citations}, score, proposal, gallery: [{role, text}], sitting, notes}`",
  needs: "session",
  input: SetUpInput.extend({ text: z.string().describe("or - to read standard input") }),
  run: async (context, { text, ...setUp }) =>
    converse(context, text === "-" && context.surface === "cli" ? await context.read("-") : text, setUp),
  json: ({ said }) => said,
  text(exchange, { library }) {
    const { reply, conversation } = exchange.said;
    const goesOn = library.state.turns.get(reply?.id ?? "")?.kind === "reply";
    const next = goesOn ? `\nTo go on: \`carrel say --conversation ${conversation} TEXT\`` : "";
    return afterReply(exchange) + next;
  },
  verbatim: true,
  on: { cli: { usage: `<text> ${SET_UP_USAGE}` } },
});

/** Says one thing, and tells the reply as soon as it is recorded. A failure is thrown once `onRecorded` has heard of the turn. */
export async function converse(
  { session, model, warn, tell }: Contexts["session"],
  text: string | Buffer,
  { conversation, template, set }: SetUpInput,
  listener?: TurnListener,
): Promise<Exchange> {
  const known = conversation === undefined ? null : conversationNamed(session.library.state, conversation);
  if (known && model !== undefined && model !== known.model)
    warn(`--model binds only a new conversation, so ${known.id} keeps its own models.`);
  if (known && (template || set))
    warn(`--template and --set apply only to a new conversation. In ${known.id}, use /template or /swap.`);
  const onReply = ({ body, sources }: ReplyText, reply: Turn): void => {
    // In a chat, which listens, an offer is typed as it stands.
    const offers = listener ? [] : offersIn(turnText(session.library.state, reply), reply.answer);
    tell(
      `${paragraphs(forCommandLine(body, offers, reply.conversation), sources && `**Sources**\n${sources}`)}\n`,
    );
  };
  const message = { text, conversation, template, overrides: set, model };
  const exchange = await say(session, message, onReply, listener);
  if (exchange.failure) throw exchange.failure;
  return exchange;
}

/** What is left to show once the reply has been told: its score and its signature, or a notice. */
export function afterReply({ shown, said }: Exchange): string {
  if (shown) return shown.signature ? paragraphs(shown.remarks, shown.signature, shown.gallery) : shown.body;
  return said.sitting
    ? "It makes no report. `/grove` is how you go to look."
    : `Recorded as ${said.turn.replace(/^turn:|#.*/g, "")}, and not answered.`;
}
