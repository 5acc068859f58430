import { sha256 } from "../../base/core/hash.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import type { Library } from "../../kernel/library/library.ts";
import { oneAtATime } from "../../kernel/library/one-at-a-time.ts";
import { commandsOf } from "../../kernel/operations/derived.ts";
import type { Session } from "../../kernel/operations/session.ts";
import { splitFirst } from "../../kernel/operations/slash-command.ts";
import { replyText } from "./display/reply.ts";
import { conversationNamed } from "./local-turn.ts";
import { say } from "./say.ts";

/** After this long, the same button is pressed on purpose, as for a fresh draft. */
const REPEAT_MS = 60_000;

/**
 * Carries out the slash command that a button stands for, and returns its answer. A repeat is answered and not recorded:
 * either the command says that it is `done`, or it is the last thing that happened in the library.
 */
export function press(session: Session, words: string, conversation?: string): Promise<string> {
  const { library } = session;
  // Kept to one line, the words can hold no other command.
  const text = words.replace(/\s+/g, " ").trim();
  const name = `pressed ${sha256(`${conversation} ${text}`)}`;
  return oneAtATime(library, { kind: name }, async () => {
    const known = doneAlready(session, text, conversation) ?? lastAnswer(library, name);
    if (known !== null) return known;
    const { failure, shown, said } = await say(session, { text, conversation });
    if (failure) throw failure;
    if (said.reply) library.memo.put(name, { value: `${said.reply.id} ${standingOf(library)}` });
    return shown?.body ?? "";
  });
}

function doneAlready({ library, administrator }: Session, text: string, id?: string): string | null {
  const [name, argument] = splitFirst(text.slice(1));
  const command = commandsOf(library).find((one) => one.name === name);
  if (command?.needs && !administrator) return null;
  const conversation = id === undefined ? null : conversationNamed(library.state, id);
  const answer = command?.done?.(library, argument, conversation);
  return answer ? disclosed(library, answer) : null;
}

function standingOf({ state, main }: Library): string {
  return `${state.head.get().commit}:${main.commit}`;
}

function lastAnswer(library: Library, name: string): string | null {
  const [id = "", standing] = library.memo.get(name)?.value.split(" ") ?? [];
  const answer = standing === standingOf(library) ? library.state.turns.get(id) : null;
  if (!answer || Number(library.machine.now()) - Date.parse(answer.said) > REPEAT_MS) return null;
  return replyText(library, answer, ({ pull }) => pull).body;
}
