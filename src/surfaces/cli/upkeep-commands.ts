import type { Command } from "commander";
import { code, plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import type { Crawled, ReportedDamage } from "../../features/custody/crawl/crawl.ts";
import type { ChoreReport } from "../../features/upkeep/maintain.ts";
import type { Context } from "./context.ts";

const PATHS_NAMED = 5;

export function upkeepCommands(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("crawl")
    .description("hash every file against the manifest, and report or mend what differs")
    .option("--reason <text>", "why, for the record")
    .action((options: { reason?: string }) =>
      context.withSession(async (session) => {
        const { crawlByHand } = await import("../../features/custody/crawl/chore.ts");
        const { crawlSummary } = await import("../../features/custody/crawl/crawl.ts");
        const crawled = await crawlByHand(session, options.reason);
        if (!crawled.ok) context.exitCode = 1;
        await terminal.result(crawled, () => crawlText(crawled, crawlSummary(crawled)));
      }),
    );

  program
    .command("maintain")
    .description("do whichever upkeep is due: the crawl, the backup, the drill")
    .option("--dry-run", "only say what is due")
    .action(({ dryRun }: { dryRun?: boolean }) =>
      context.withSession(async (session) => {
        const { maintain } = await import("../../features/upkeep/maintain.ts");
        const { assertPrivate, judgeLandings, localWorker } = await import(
          "../../kernel/operations/session.ts"
        );
        if (!dryRun) {
          await assertPrivate(session);
          await judgeLandings(session);
        }
        const maintained = await maintain(localWorker(session), { dryRun });
        if (!maintained.ok) context.exitCode = 1;
        await terminal.result(maintained, () =>
          paragraphs(
            maintained.chores.map(choreLine).join("\n"),
            !maintained.ok && "`carrel findings` and `carrel proposals` list what waits for you.",
          ),
        );
      }),
    );
}

function choreLine({ name, outcome, summary, due }: ChoreReport): string {
  const words = {
    done: "",
    failed: "Needs your attention. ",
    due: due ? `Due since ${due.slice(0, 10)}.` : "",
    "not-due": `Not due until ${due?.slice(0, 10)}.`,
    claimed: "Another run is doing this now.",
  };
  return `- **${name}**: ${words[outcome]}${plain(summary ?? "")}`;
}

function crawlText(
  { damage, unchecked, confirmed, reopened, uncommitted }: Crawled,
  summary: string,
): string {
  const more = uncommitted.length > PATHS_NAMED ? ", and more" : "";
  return paragraphs(
    ...damage.map((one) => `**${one.kind}**: ${plain(one.message)}\n  ${nextStep(one)}`),
    ...unchecked.map(({ message }) => `**not checked**: ${plain(message)}`),
    confirmed.map((number) => `Finding ${number} is fixed: its file is whole again.`).join("\n"),
    reopened.map((number) => `Finding ${number} was marked fixed, and is reopened.`).join("\n"),
    summary,
    uncommitted.length > 0 &&
      `A crawl reads what is committed. In this folder, ${count(uncommitted.length, "file")} differed from that: ` +
        `${uncommitted.slice(0, PATHS_NAMED).map(code).join(", ")}${more}. ` +
        "`git checkout HEAD -- PATH` puts a file back, and `carrel add PATH` brings a new one in.",
  );
}

function nextStep({ finding, proposal, status }: ReportedDamage): string {
  if (finding)
    return `This is finding ${finding}${status === "expected" ? ", which you marked as expected" : ""}.`;
  if (!proposal) return "Nothing is proposed until main is approved and the file can be read.";
  if (status === "waiting") return `Proposal ${proposal} would mend this.`;
  return `Proposal ${proposal} dealt with this file and was ${status}, so it is not proposed again.`;
}
