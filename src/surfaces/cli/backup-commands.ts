import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import type { DestinationKind } from "../../features/backup/destinations.ts";
import type { Drilled } from "../../features/backup/drill.ts";
import type { Mirrored } from "../../features/backup/mirror.ts";
import type { Errand, Problem } from "../../features/backup/results.ts";
import type { Session } from "../../kernel/operations/session.ts";
import type { Context } from "./context.ts";

const PROBLEMS_SHOWN = 20;

interface MirrorOptions {
  backup?: string;
  copy?: string;
  forget?: DestinationKind;
  reason?: string;
}

export function backupCommands(program: Command, context: Context): void {
  const { terminal, cwd } = context;

  program
    .command("mirror")
    .description("bring the backup and the reading copy up to date")
    .option("--backup <address>", "a folder, or an empty private git repository; it is remembered")
    .option("--copy <remote:folder>", "where rclone puts a copy for outside assistants; it is remembered")
    .addOption(
      new Option("--forget <which>", "stop writing to one, and leave what it holds")
        .choices(["backup", "copy"])
        .conflicts(["backup", "copy"]),
    )
    .option("--reason <text>", "why it is done now")
    .action(({ backup, copy, forget, reason }: MirrorOptions) =>
      context.withSession(async (session) => {
        if (forget) return forgetDestination(context, session, forget, reason);
        await (await import("../../kernel/operations/session.ts")).judgeLandings(session);
        const { mirror } = await import("../../features/backup/mirror.ts");
        const mirrored = await mirror(session.library, errandOf(session, reason), { cwd, backup, copy });
        if (!mirrored.ok) context.exitCode = 1;
        await terminal.result(mirrored, () => mirroredText(mirrored, backup !== undefined));
        const doubt = (await import("../../features/backup/results.ts")).failedDrill(session.library);
        if (doubt) terminal.warn(`${doubt.problem} ${doubt.remedy}`);
      }),
    );

  program
    .command("drill")
    .description("restore the backup into an empty folder, and check and replay it")
    .option("--into <folder>", "restore into this new or empty folder, and keep it")
    .option("--reason <text>", "why it is done now")
    .action((options: { into?: string; reason?: string }) =>
      context.withSession(async (session) => {
        const { drill } = await import("../../features/backup/drill.ts");
        const into = options.into === undefined ? undefined : resolve(cwd, options.into);
        const drilled = await drill(session.library, errandOf(session, options.reason), into);
        if (!drilled.ok) context.exitCode = 1;
        await terminal.result(drilled, () => drilledText(drilled, into));
      }),
    );
}

async function forgetDestination(
  { terminal }: Context,
  session: Session,
  kind: DestinationKind,
  reason: string | undefined,
): Promise<void> {
  const { destinationOf } = await import("../../features/backup/destinations.ts");
  const { forget } = await import("../../features/backup/mirror.ts");
  await forget(session.library, errandOf(session, reason), kind);
  if (destinationOf(session.library, kind))
    terminal.warn(`CARREL_${kind.toUpperCase()} is set, and still names one.`);
  await terminal.result(
    { forgotten: kind },
    () => `This machine has forgotten where the ${kind} is. Nothing there was deleted.`,
  );
}

function errandOf({ actor, progress }: Session, reason: string | undefined): Errand {
  return { actor, progress, reason: reason?.trim() || "Asked for at the command line" };
}

function mirroredText({ backup, copy }: Mirrored, isNew: boolean): string {
  const held = copy?.done && [
    count(copy.done.sources, "source"),
    count(copy.done.edges, "edge"),
    count(copy.done.drafts, "draft"),
  ];
  return paragraphs(
    !backup &&
      "This machine keeps no backup of the library, and a reading copy is not one. `carrel mirror --backup ADDRESS` starts one.",
    backup &&
      (backup.ok
        ? `The backup at ${plain(backup.address)} is up to date.`
        : `**The backup failed.**\n${problemsText(backup.problems)}`),
    backup?.ok &&
      isNew &&
      "It holds the whole transcript and every personal matter, so keep it private. `carrel drill` proves that it can be restored.",
    copy &&
      (held
        ? `The reading copy at ${plain(copy.address)} has ${series(held)}.`
        : `**The reading copy failed.**\n${problemsText(copy.problems)}`),
  );
}

function drilledText({ ok, restored, calls, matched, problems }: Drilled, into: string | undefined): string {
  return paragraphs(
    ok
      ? "The drill passed: the library was restored whole from its backup."
      : `**The drill failed.**\n${problemsText(problems)}`,
    restored &&
      `The backup has ${count(restored.entries, "entry", "entries")} and ${count(restored.largeFiles, "large file")}. ${matched} of ${count(calls, "call")} matched.`,
    restored && into && `What was restored is in ${plain(into)}.`,
    !ok &&
      restored &&
      "These faults are in the backup. If `carrel check` finds the library itself whole, run `carrel mirror` and drill again.",
    ok ? "The result is on the record." : "This is on the record, as a finding.",
  );
}

function problemsText(problems: Problem[]): string {
  const lines = problems.slice(0, PROBLEMS_SHOWN).map(({ message }) => `- ${plain(message)}`);
  const more = problems.length - lines.length;
  return [...lines, ...(more > 0 ? [`- And ${more} more, which --json lists.`] : [])].join("\n");
}
