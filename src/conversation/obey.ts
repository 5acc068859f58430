import { distance } from "fastest-levenshtein";
import type { Desk } from "../agents/calling/task.ts";
import { CARREL } from "../core/actor.ts";
import { CarrelError } from "../core/errors.ts";
import { pointerTo } from "../core/pointer.ts";
import { paragraphs } from "../core/words.ts";
import type { Administrator } from "../library/administrator.ts";
import { withoutPersonalNames } from "../library/nodes.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import { holds } from "./claims.ts";
import type { CommandTable, Effect } from "./command.ts";
import { type CommandLine, commandsIn } from "./command-lines.ts";
import { callsOf, deskFor, occasionOf } from "./desk.ts";
import type { Worker } from "./worker.ts";

const MOST_COMMANDS = 10;
const NEAR_MISS = 2;

/** Carries out the commands in a turn. Their changes and their answer go on the record together, or not at all. */
export async function obey(worker: Worker, turn: Turn, conversation: Conversation): Promise<string | null> {
  const { library } = worker;
  const opened: { desk: Desk | null } = { desk: null };
  const desk = (): Desk => {
    opened.desk ??= deskFor(library, worker.search, occasionOf(worker, turn, conversation));
    return opened.desk;
  };
  const lines = commandsIn(library.state.textOf(turn), worker.commands);
  const effects: (Effect | CarrelError)[] = [];
  for (const [place, { name, argument, span }] of lines.slice(0, MOST_COMMANDS + 1).entries()) {
    try {
      if (place === MOST_COMMANDS)
        throw new CarrelError(
          "over-limit",
          `Only the first ${MOST_COMMANDS} commands were run.`,
          "Send the rest again.",
        );
      const command = worker.commands.find((candidate) => candidate.name === name);
      if (!command) throw unknownCommand(name, worker.commands);
      const administrator = (): Promise<Administrator> => administratorBehind(worker, turn, name);
      const pointer = pointerTo("turn", turn.id, span);
      const effect = await command.run({
        worker,
        turn,
        conversation,
        argument,
        pointer,
        administrator,
        desk,
      });
      if (typeof effect === "function" && !command.asks && wasEdited(turn)) throw notFromAnEdit(name);
      effects.push(effect);
    } catch (error) {
      effects.push(asRefusal(error));
    }
  }

  if (lines[0]?.afterWords && !conversation.review) {
    effects.push(
      "The words before the command were recorded, and not answered. To ask something, send it by itself.",
    );
  }

  const addCalls = callsOf(opened.desk);
  return library.append(
    { subject: `Answer the command in ${turn.id}`, actor: turn.actor, reason: reasonFor(lines, turn) },
    (draft, time) => {
      addCalls(draft);
      const now = draft.state.turns.get(turn.id);
      if (!holds(worker, now) || now?.owed !== "response" || worker.signal?.aborted) return null;
      const results = effects.map((effect) => apply(effect, draft, time));
      const text = paragraphs(
        ...results.map((result) => (typeof result === "string" ? result : result.message)),
      );
      // A silent sitting is not announced.
      if (!text && draft.opensSitting) return null;
      const failure = results.find((result) => typeof result !== "string")?.code;
      return draft.turn({
        conversation: conversation.id,
        kind: "notice",
        actor: CARREL,
        answers: turn.id,
        text: withoutPersonalNames(library, text),
        failure,
      });
    },
  );
}

function wasEdited({ editable, replaces, alias }: Turn): boolean {
  return replaces !== undefined || (editable === true && !alias?.startsWith("thread:"));
}

function notFromAnEdit(name: string): CarrelError {
  const happened = `\`/${name}\` does not count in an edited comment, since others could have edited it. Nothing changed.`;
  return new CarrelError("not-allowed", happened, "Write it in a new comment.");
}

function apply(effect: Effect | CarrelError, draft: Drafting, time: string): string | CarrelError {
  try {
    return typeof effect === "function" ? effect(draft, time) : effect;
  } catch (error) {
    return asRefusal(error);
  }
}

/** What is the person's to mend becomes the answer. Trouble with git or the forge leaves the turn owed, to be tried again. */
function asRefusal(error: unknown): CarrelError {
  if (error instanceof CarrelError && (error.isBadInput || ["conflict", "model-failed"].includes(error.code)))
    return error;
  throw error;
}

function reasonFor(lines: CommandLine[], turn: Turn): string {
  return `${turn.actor.name} asked for ${lines
    .slice(0, MOST_COMMANDS)
    .map(({ name }) => `/${name}`)
    .join(", ")} in ${turn.id}`;
}

async function administratorBehind(
  { connection, keyboard, library }: Worker,
  turn: Turn,
  name: string,
): Promise<Administrator> {
  const refuse = (remedy: string): CarrelError =>
    new CarrelError("not-allowed", `Only an administrator can use \`/${name}\`, so nothing changed.`, remedy);
  // Anyone who can write to a repository can edit anyone's comment, and the forge still names its first author.
  if (turn.editable) {
    throw new CarrelError(
      "not-allowed",
      `\`/${name}\` does not count in an edited comment or in an issue's opening text, since others can edit those. Nothing changed.`,
      "An administrator can write it in a new comment.",
    );
  }
  const typedHere = turn.alias === undefined;
  const administrator = typedHere ? keyboard : await connection?.permissions.administrator(turn.actor);
  if (administrator) return administrator;
  throw refuse(
    typedHere && library.forge
      ? "Write it as a comment on the forge, which knows who you are."
      : "Ask the library's owner.",
  );
}

function unknownCommand(name: string, table: CommandTable): CarrelError {
  const apart = (known: string): number =>
    name.length > 2 && known.startsWith(name) ? 0 : distance(name, known);
  const [nearest] = table.map((command) => command.name).sort((a, b) => apart(a) - apart(b));
  const guess = nearest && apart(nearest) <= NEAR_MISS ? `Did you mean \`/${nearest}\`? ` : "";
  return new CarrelError(
    "usage",
    `There is no command \`/${name.slice(0, 40)}\`.`,
    `${guess}\`/help\` lists them all.`,
  );
}
