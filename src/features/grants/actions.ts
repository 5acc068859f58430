import { code, plain } from "../../base/core/markdown-text.ts";
import { fileUrl } from "../../base/forge/address.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import { blobPath, RECORD_BRANCH } from "../../kernel/record/paths.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { type Ending, GrantTables, type GrantUse } from "./record.ts";
import { TokenTables } from "./token/record.ts";

export function useText({ forge }: LibraryView, use: GrantUse): string {
  if (use.type === "command.started") return `Started ${code(use.command)}; its end is not on the record.`;
  if (use.type === "command.ended" && use.ending === "failed" && use.why)
    return `Did not run ${code(use.command)}. ${plain(use.why.replaceAll("`", ""))}`;
  const [action, path] =
    use.type === "draft.written"
      ? [`Wrote version ${use.version} of ${code(use.name)}`, use.path]
      : [`Ran ${code(use.command)}, which ${describeEnding(use)}`, blobPath(use.output)];
  return `${action}: ${forge ? `[read it](${fileUrl(forge, RECORD_BRANCH, path)})` : code(`git show ${RECORD_BRANCH}:${path}`)}.`;
}

/** What a role did while it answered, taken from the record, so that she need not trust the role's own account. */
export function actionLines(view: LibraryView, { answers = "" }: Turn): string[] {
  const uses = view.state.of(GrantTables).uses.where("turn", answers);
  const passings = view.state.of(TokenTables).passings.where("turn", answers);
  const handOvers = passings.filter(({ by }) => by.kind === "agent");
  return [
    ...uses.map((use) => `Under grant ${use.grant}: ${useText(view, use)}`),
    ...handOvers.map(({ to }) => `Handed the token to ${to}. \`/token\` shows the note.`),
  ];
}

const ENDINGS: Record<Ending, string> = {
  exited: "ended",
  "timed-out": "ran past its time limit, and was stopped",
  revoked: "was stopped, because its grant had ended",
  stopped: "was stopped with Carrel",
  failed: "could not be started: its program is not installed where Carrel runs",
};

export function describeEnding({
  ending,
  code,
  why,
}: Pick<EventOf<"command.ended">, "ending" | "code" | "why">): string {
  if (ending === "stopped" && why) return `was stopped, because ${plain(why)}`;
  return `${ENDINGS[ending]}${code === null ? "" : ` with exit code ${code}`}`;
}
