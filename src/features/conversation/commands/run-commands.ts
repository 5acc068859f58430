import { distance } from "fastest-levenshtein";
import { CARREL } from "../../../base/core/actor.ts";
import { AlreadyDone, CarrelError, isAboutTheRequest } from "../../../base/core/errors.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { hiddenNote } from "../../../kernel/disclosure/reading.ts";
import { turnWords } from "../../../kernel/disclosure/withdrawn.ts";
import type { Administrator } from "../../../kernel/library/administrator.ts";
import { emptyScope } from "../../../kernel/library/scope.ts";
import { type CommandLine, commandsIn } from "../../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import { notFromAnEdit, wasEdited } from "../../../kernel/operations/edited.ts";
import type { CommandTable, Effect } from "../../../kernel/operations/slash-command.ts";
import { agentsFor, callsOf, termsOfTurn } from "../../../kernel/reconciler/agent-context.ts";
import { holds } from "../../../kernel/reconciler/claims.ts";
import type { Worker } from "../../../kernel/reconciler/worker.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { conversationNamed } from "../local-turn.ts";
import { assertFilledIn } from "../offers/blanks.ts";

const MOST_COMMANDS = 10;
const NEAR_MISS = 2;

type Obeyed = NonNullable<Turn["obeyed"]>;

/**
 * Carries out the commands in a turn, in order. A change goes on the record, with its answer, before the next command
 * runs: so each sees what those before it did, and a run that is stopped part-way is taken up where it stopped.
 */
export async function runCommands(worker: Worker, turn: Turn): Promise<string | null> {
  const { library } = worker;
  const lines = commandsIn(turnWords(library.state, turn), commandsOf(library));
  const last = Math.min(lines.length, MOST_COMMANDS);
  let obeyed: Obeyed = library.state.turns.get(turn.id)?.obeyed ?? { commands: 0, answer: "" };
  for (;;) {
    const line = lines[obeyed.commands];
    const { effect, agents } = line ? await invoke(worker, turn, line, lines) : { effect: "", agents: null };
    const isLast = obeyed.commands + 1 >= last;
    if (!isLast && typeof effect !== "function" && !agents) {
      obeyed = withAnswer(obeyed, effect);
      continue;
    }
    const addCalls = callsOf(agents);
    const heading = {
      subject: `Answer the command in ${turn.id}`,
      actor: turn.actor,
      reason: reasonFor(lines, turn),
    };
    const next = await library.append(heading, (draft, time): Obeyed | string | null => {
      addCalls(draft);
      const now = draft.state.turns.get(turn.id);
      if (!holds(worker, now) || now?.owed !== "response" || worker.signal?.aborted) return null;
      const done = withAnswer(obeyed, apply(effect, draft, time));
      if (isLast) return draftNotice(worker, draft, turn, lines, done);
      draft.add({ type: "turn.obeyed", turn: turn.id, ...done });
      return done;
    });
    if (next === null || typeof next === "string") return next;
    obeyed = next;
  }
}

/** Runs one command as far as it can go without changing anything. */
async function invoke(
  worker: Worker,
  turn: Turn,
  { name, argument, span }: CommandLine,
  lines: CommandLine[],
): Promise<{ effect: Effect | CarrelError; agents: AgentContext | null }> {
  const { library } = worker;
  const conversation = conversationNamed(library.state, turn.conversation);
  const opened: { agents: AgentContext | null } = { agents: null };
  try {
    const table = commandsOf(library);
    const command = table.find((candidate) => candidate.name === name);
    if (!command) throw unknownCommand(name, table);
    if (command.needs && !command.anyoneMay?.test(argument)) await administratorBehind(worker, turn, name);
    assertFilledIn(argument);
    const done = (): string | null | undefined =>
      command.done?.(library, argument, library.state.conversations.get(conversation.id));
    const already = done();
    if (already) return { effect: already, agents: null };
    const effect = await command.run({
      worker,
      turn,
      conversation,
      argument,
      everyArgument: lines.flatMap((line) => (line.name === name ? line.argument : [])),
      pointer: pointerTo("turn", turn.id, span),
      administrator: () => administratorBehind(worker, turn, name),
      agents() {
        opened.agents ??= agentsFor(library, worker.search, termsOfTurn(worker, turn, conversation));
        const empty = emptyScope(opened.agents.keptTo);
        if (empty) throw empty;
        return opened.agents;
      },
    });
    if (typeof effect === "function" && !command.asks && wasEdited(turn)) throw notFromAnEdit(name, turn);
    // Asked again inside the compare-and-swap, since its twin may have been carried out meanwhile.
    const once: Effect =
      typeof effect === "function" ? (draft, time) => done() ?? effect(draft, time) : effect;
    return { effect: once, ...opened };
  } catch (error) {
    return { effect: asRefusal(error), ...opened };
  }
}

function withAnswer({ commands, answer, failure }: Obeyed, result: string | CarrelError): Obeyed {
  return typeof result === "string"
    ? { commands: commands + 1, answer: paragraphs(answer, result), failure }
    : { commands: commands + 1, answer: paragraphs(answer, result.message), failure: failure ?? result.code };
}

function draftNotice(
  { library }: Worker,
  draft: Drafting,
  turn: Turn,
  lines: CommandLine[],
  done: Obeyed,
): string | null {
  const tooMany = lines.length > MOST_COMMANDS;
  const text = paragraphs(
    done.answer,
    tooMany && `Only the first ${MOST_COMMANDS} commands were run. Send the rest again.`,
    lines[0]?.afterWords &&
      !draft.state.conversations.get(turn.conversation)?.review &&
      "The words before the command were recorded, and not answered. To ask something, send it by itself.",
  );
  const note = hiddenNote(library, turn);
  if (note) draft.add({ type: "turn.noted", turn: turn.id, note, actor: CARREL });
  // A command with no answer, such as one that opens a sitting, is answered by a later stage.
  if (!text && lines.length > 0) return null;
  return draft.turn({
    conversation: turn.conversation,
    kind: "notice",
    actor: CARREL,
    answers: turn.id,
    text,
    failure: done.failure ?? (tooMany ? "over-limit" : undefined),
  });
}

function apply(effect: Effect | CarrelError, draft: Drafting, time: string): string | CarrelError {
  try {
    return typeof effect === "function" ? effect(draft, time) : effect;
  } catch (error) {
    return asRefusal(error);
  }
}

/** An error that the person can put right becomes the answer. Trouble with git or the forge leaves the turn owed, to be tried again. */
function asRefusal(error: unknown): string | CarrelError {
  if (error instanceof AlreadyDone) return error.message;
  if (isAboutTheRequest(error, "conflict", "model-failed")) return error;
  throw error;
}

function reasonFor(lines: CommandLine[], turn: Turn): string {
  const names = lines.slice(0, MOST_COMMANDS).map(({ name }) => `/${name}`);
  return `${turn.actor.name} asked for ${names.join(", ")} in ${turn.id}`;
}

async function administratorBehind(worker: Worker, turn: Turn, name: string): Promise<Administrator> {
  // Anyone who can write to a repository can edit anyone's comment, and the forge still names its first author.
  if (turn.unproven) throw notFromAnEdit(name, turn);
  if (turn.editable) {
    throw new CarrelError(
      "not-allowed",
      `\`/${name}\` does not count in an edited comment or in an issue's opening text, since others can edit those. Nothing changed.`,
      "An administrator can write it in a new comment.",
    );
  }
  const typedHere = turn.alias === undefined;
  const administrator = typedHere
    ? worker.keyboard
    : await worker.connection?.permissions.administrator(turn.actor);
  if (administrator) return administrator;
  throw new CarrelError(
    "not-allowed",
    `Only an administrator can use \`/${name}\`, so nothing changed.`,
    typedHere && worker.library.forge
      ? "Write it as a comment on the forge, which knows who you are."
      : "Ask the library's owner.",
  );
}

export function unknownCommand(name: string, table: CommandTable): CarrelError {
  const apart = (known: string): number =>
    name.length > 2 && known.startsWith(name) ? 0 : distance(name, known);
  const [nearest] = table.map((command) => command.name).sort((a, b) => apart(a) - apart(b));
  const guess = nearest && apart(nearest) <= NEAR_MISS ? `Did you mean \`/${nearest}\`? ` : "";
  return new CarrelError(
    "usage",
    `There is no command \`/${name.slice(0, 40)}\`.`,
    `${guess}\`/help all\` lists them.`,
  );
}
