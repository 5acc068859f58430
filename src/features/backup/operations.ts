import { resolve } from "node:path";
import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../base/core/words.ts";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { judgeLandings, type Session } from "../../kernel/operations/session.ts";
import { type DestinationKind, destinationOf } from "./destinations.ts";
import { type Drilled, drill } from "./drill.ts";
import { forget, type Mirrored, mirror } from "./mirror.ts";
import { failedDrill, type Problem, type Requester } from "./results.ts";

const PROBLEMS_SHOWN = 20;

function requesterOf({ actor, progress }: Session, reason: string | undefined): Requester {
  return { actor, progress, reason: reason?.trim() || "Asked for at the command line" };
}

function mirroredText({ backup, copy }: Mirrored, isNew: boolean): string {
  const left = copy?.done?.fromTranscript ?? 0;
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
    left > 0 &&
      `${count(left, "source or edge comes", "sources or edges come")} from your conversations, and stayed out. To see which, write \`/share\` in a conversation.`,
  );
}

function drilledText({ ok, restored, calls, matched, problems }: Drilled, into?: string): string {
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
  const lines = problems.slice(0, PROBLEMS_SHOWN).map(({ message }) => plain(message));
  const more = problems.length - lines.length;
  return bullets(more > 0 ? [...lines, `And ${more} more, which --json lists.`] : lines);
}

export const mirrorLibrary = operation({
  name: "mirror",
  does: "brings the backup and the reading copy up to date",
  returns: "`{ok, backup, copy}`",
  needs: "session",
  input: z
    .object({
      backup: z
        .string()
        .optional()
        .describe("a folder, or an empty private git repository; it is remembered"),
      copy: z
        .string()
        .optional()
        .describe("where rclone puts a copy for outside assistants; it is remembered"),
      forget: z.enum(["backup", "copy"]).optional().describe("stop writing to one, and leave what it holds"),
      reason: Reason.optional(),
    })
    .refine(
      ({ forget, backup, copy }) => !forget || (backup ?? copy) === undefined,
      "--forget cannot be used with --backup or --copy.",
    ),
  async run(
    { session, library, cwd, warn },
    { backup, copy, forget: kind, reason },
  ): Promise<Mirrored | { forgotten: DestinationKind }> {
    if (kind) {
      await forget(library, requesterOf(session, reason), kind);
      if (destinationOf(library, kind)) warn(`CARREL_${kind.toUpperCase()} is set, and still names one.`);
      return { forgotten: kind };
    }
    await judgeLandings(session);
    const mirrored = await mirror(library, requesterOf(session, reason), { cwd, backup, copy });
    const doubt = failedDrill(library);
    if (doubt) warn(`${doubt.problem} ${doubt.remedy}`);
    return mirrored;
  },
  text: (result, _, { backup }) =>
    "forgotten" in result
      ? `This machine has forgotten where the ${result.forgotten} is. Nothing there was deleted.`
      : mirroredText(result, backup !== undefined),
  exit: (result) => ("ok" in result && !result.ok ? 1 : 0),
  verbatim: true,
  on: { cli: { usage: "--backup <address> --copy <remote:folder> --forget <which> --reason <text>" } },
});

export const drillBackup = operation({
  name: "drill",
  does: "restores the backup into an empty folder, and checks and replays it",
  returns: "`{ok, restored, calls, matched, problems}`",
  needs: "session",
  input: z.object({
    into: z.string().optional().describe("restore into this new or empty folder, and keep it"),
    reason: Reason.optional(),
  }),
  run: ({ session, library, cwd }, { into, reason }) =>
    drill(library, requesterOf(session, reason), into === undefined ? into : resolve(cwd, into)),
  text: (drilled, { cwd }, { into }) => drilledText(drilled, into && resolve(cwd, into)),
  exit: ({ ok }) => (ok ? 0 : 1),
  verbatim: true,
  on: { cli: { usage: "--into <folder> --reason <text>" } },
});
