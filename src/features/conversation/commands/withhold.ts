import { misuse } from "../../../base/core/errors.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { paragraphs, series } from "../../../base/core/words.ts";
import { importedQuestionOf } from "../../../kernel/disclosure/personal.ts";
import { repliesRepeating, turnsQuotedInEach } from "../../../kernel/disclosure/quoted-turns.ts";
import { turnText } from "../../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type SlashCommand, splitFirst } from "../../../kernel/operations/slash-command.ts";
import type { Item, Turn } from "../../../kernel/record/rows.ts";
import type { RecordState } from "../../../kernel/record/state.ts";
import type { Search } from "../../../kernel/search/search.ts";
import { dropItem } from "../../review/decide.ts";
import { turnNamed } from "./flow.ts";

/** What is left for her to do about a withheld turn, by the kind of its alias. */
const ON_THE_FORGE: Record<string, string> = {
  comment: " Delete the comment as well.",
  thread: " Take them out of the issue's title and text as well, and out of its edit history.",
};

export const withhold: SlashCommand = {
  name: "withhold",
  takes: "TURN REASON",
  does: "takes a turn, and the replies that repeat it, out of every context, search and display",
  needs: "administrator",
  async run({ worker: { library, search }, argument, administrator }) {
    const decider = await administrator();
    const [name, reason] = splitFirst(argument);
    if (!reason) throw misuse(withhold, "Name the turn, and say why.");
    const holding = sourcesRepeating(library, search, turnNamed(library.state, name));
    return (draft) => {
      const { state } = draft;
      const named = turnNamed(state, name);
      const going = goingWith(state, named);
      const turns = going.map(({ id }) => id);
      for (const { id: turn } of going.filter(({ withdrawn }) => withdrawn !== "withheld"))
        draft.add({ type: "turn.withdrawn", turn, cause: "withheld", reason, actor: decider.actor });
      const waiting = edgesWaitingOn(state, going);
      for (const item of waiting) dropItem(draft, library, decider, item, reason);

      const replies = going
        .filter(({ id, actor, kind }) => id !== named.id && actor.kind !== "person" && kind !== "speech")
        .map(({ id }) => id);
      const sittings = [...new Set(going.flatMap(({ sitting }) => sitting ?? []))].map(String);
      return paragraphs(
        `${named.id} is withheld: no model will be shown it, and it will not be found or quoted.${waiting.length > 0 ? " The proposed edges that rested on it are dropped." : ""}`,
        replies.length > 0 &&
          `So ${replies.length === 1 ? "is" : "are"} ${series(replies)}, which answered or repeated it.`,
        ...state.features
          .all("withholds")
          .map((follow) => follow(draft, library, decider, { turns, reason })),
        sittings.length > 0 &&
          `So is all that was said at sitting ${series(sittings)}, and what the voices remember of it.`,
        holding.length > 0 &&
          `**Its words are also in your holdings,** where they can still be found: ${series(holding.map(plain))}. If that is a copy of it, \`/retract\` it.`,
        `Its words remain in git.${ON_THE_FORGE[named.alias?.split(":")[0] ?? ""] ?? ""} If it held a password or a key, revoke that now.`,
      );
    };
  },
};

/** The turn in all its wordings, and what was written from it. A sitting's speeches answer each other, so they go together. */
function goingWith(state: RecordState, named: Turn): Turn[] {
  const { turns } = state;
  const wordings = named.alias ? turns.where("alias", named.alias) : [named];
  const going = new Map([...wordings, ...repliesRepeating(state, wordings)].map((turn) => [turn.id, turn]));
  const quoting = sittingsQuoting(state);
  for (const { id, sitting, kind, conversation } of going.values()) {
    const imported = kind === "imported" ? turns.where("conversation", conversation) : [];
    const following = [
      ...turns.where("answers", id),
      ...turns.where("about", id),
      ...(quoting.get(id) ?? []),
      ...(sitting ? turns.where("sitting", sitting) : []),
      ...imported.filter((turn) => importedQuestionOf(state, turn)[0]?.id === id),
    ];
    for (const turn of following) going.set(turn.id, turn);
  }
  return [...going.values()];
}

/** For each turn, what was said at a sitting that cites it, or under whose name code copied its words. */
function sittingsQuoting(state: RecordState): Map<string, Turn[]> {
  const quoting = new Map<string, Turn[]>();
  for (const turn of state.turns.all().filter(({ sitting, actor }) => sitting && actor.kind !== "person")) {
    const cited = (turn.answer?.citations ?? []).flatMap(({ pointers }) => pointers);
    const copied = turnText(state, turn).matchAll(/^[> ]*From .* \((t\d+)[,)].*:$/gm);
    for (const id of [
      ...cited.map((one) => parsePointer(one).id),
      ...Array.from(copied, ([, one = ""]) => one),
    ])
      quoting.set(id, [...(quoting.get(id) ?? []), turn]);
  }
  return quoting;
}

/** In any conversation: those that cite one of the turns, and those that were drawn after one. */
function edgesWaitingOn(state: RecordState, going: Turn[]): Item[] {
  const [ids, drawn] = [going.map(({ id }) => id), going.flatMap(({ edges }) => edges)];
  return state.items.where("status", "waiting").filter(({ key }) => {
    const edge = key.startsWith("edge:") && state.edges.get(key.slice("edge:".length));
    return (
      edge && (drawn.includes(edge.hash) || edge.pointers.some((one) => ids.includes(parsePointer(one).id)))
    );
  });
}

/** The names of the held files that share her wording, such as an exported conversation that she added. */
function sourcesRepeating({ state }: LibraryView, search: Search, turn: Turn): string[] {
  const hits =
    turn.actor.kind === "person" ? search.find(turnText(state, turn).slice(0, 2000), "store", 20) : [];
  const quoted = turnsQuotedInEach(state, hits);
  return [
    ...new Set(
      hits.flatMap(({ name }, place) => (quoted[place]?.some(({ id }) => id === turn.id) ? name : [])),
    ),
  ];
}
