import { type Command, InvalidArgumentError } from "commander";
import { CarrelError } from "../../base/core/errors.ts";
import type { Context } from "./context.ts";

export interface ConversationOptions {
  conversation?: string | undefined;
  template?: string | undefined;
  set?: Record<string, string> | undefined;
}

function withSetting(written: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value] = /^([\w.-]+)=(\S+)$/.exec(written) ?? [];
  if (key && value) return { ...earlier, [key]: value };
  throw new InvalidArgumentError("Write SETTING=VALUE, such as threshold=85 or verifier.model=opus.");
}

export function conversationCommands(program: Command, context: Context): void {
  const { terminal } = context;
  const conversing = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option("--conversation <id>", "go on with a conversation (default: begin a new one)")
      .option("--template <name>", "the set-up of a new conversation")
      .option("--set <setting=value>", "depart from the template; may be repeated", withSetting);

  conversing("say", "ask a question, or give a slash command")
    .argument("<text>", "or - to read standard input")
    .action((text: string, options: ConversationOptions) =>
      context.withSession(async (session) => {
        const { converse } = await import("./chat.ts");
        const { said, failure } = await converse(
          context,
          session,
          text === "-" ? await context.read("-") : text,
          options,
        );
        if (failure) throw failure;
        await terminal.result(said, () => "");
        const followable =
          said.reply !== null && session.library.state.turns.get(said.reply.id)?.kind === "reply";
        if (!terminal.json && followable)
          terminal.print(`To go on: \`carrel say --conversation ${said.conversation} TEXT\``);
      }),
    );

  conversing("chat", "talk with the library, turn by turn").action((options: ConversationOptions) => {
    if (terminal.json)
      throw new CarrelError("usage", "`chat` is for people, and has no --json.", "Use `carrel say`.");
    return context.withSession(async (session) =>
      (await import("./chat.ts")).chat(context, session, options),
    );
  });

  program
    .command("verify")
    .description("check a claim against the holdings (offline: a quotation check, which misses paraphrase)")
    .argument("[text]", "or - to read standard input")
    .option("--batch <file>", "check each line of a file")
    .action(async (text: string | undefined, { batch }: { batch?: string }) => {
      const texts = await context.oneOrBatch(text, batch, "a claim in quotes");
      await context.withSession(async (session) => {
        const { failureOf, listedVerification, verifyTexts } = await import(
          "../../features/verification/verify.ts"
        );
        const { verificationText } = await import("../../features/verification/text.ts");
        const results = await verifyTexts(session, texts, context.model);
        for (const note of new Set(results.flatMap(({ notes }) => notes))) terminal.warn(note);
        const values = results.map(listedVerification);
        const failure = results.map(failureOf).find(Boolean);
        if (failure && !batch) throw failure;
        if (failure) context.exitCode = 1;
        await terminal.result(batch ? values : values[0], () =>
          results
            .map(({ verification, wordsOf }) => verificationText(session.library, verification, wordsOf))
            .join("\n\n---\n\n"),
        );
      });
    });
}
