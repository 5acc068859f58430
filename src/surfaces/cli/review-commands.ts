import type { Command } from "commander";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";

export function reviewCommands(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("proposals")
    .description("list what waits for your decision, or read one proposal")
    .argument("[number]", "the proposal to read", wholeNumber(1))
    .action((number: number | undefined) =>
      context.withSession(async (session) => {
        const { openProposals } = await import("../../features/review/decide.ts");
        const { proposalsText } = await import("../../features/review/text.ts");
        const proposals = (await openProposals(session)).filter(
          (proposal) => proposal.number === (number ?? proposal.number),
        );
        // Reading one proposal refuses a number that names no open one, and --json must do so too.
        const one = number === undefined ? null : await proposalsText(session, number);
        await terminal.result({ proposals }, () => one ?? proposalsText(session, number));
      }),
    );

  for (const [name, done, description] of [
    ["merge", "Merged", "accept a proposal"],
    ["reject", "Rejected", "refuse a proposal, with a reason"],
  ] as const) {
    program
      .command(name)
      .description(description)
      .argument("<number>", "the proposal", wholeNumber(1))
      .option("--reason <text>", "why")
      .action((number: number, { reason = "" }: { reason?: string }) =>
        context.withSession(async (session) => {
          const [deciding, { decidedText }] = await Promise.all([
            import("../../features/review/decide.ts"),
            import("../../features/review/text.ts"),
          ]);
          const decided = await deciding[name](session, number, reason);
          await terminal.result(decided, () => decidedText(decided, done));
        }),
      );
  }
}
