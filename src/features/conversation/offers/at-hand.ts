import { parsePointer } from "../../../base/core/pointer.ts";
import { turnText } from "../../../kernel/disclosure/withdrawn.ts";
import { surname } from "../../../kernel/library/citation.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { textOfWork, worksNamed } from "../../../kernel/library/work-names.ts";
import { edgesOf } from "../../../kernel/proposals/contents.ts";
import { weakestFirst } from "../../../kernel/proposals/display/opinions.ts";
import type { Proposal, ProposedEdge, Turn } from "../../../kernel/record/rows.ts";

/** What she may mean by "the second one" or "that paper". */

const TURNS_LOOKED_BACK = 20;
const PART_OF_WORK = /\s+(?:--)?(?:(?:page|section|table|figure)[\s=].*|outline)$/is;

/** The waiting edges as their proposals list them: of this conversation or pull request, or else of the latest proposal. */
export function edgesAtHand(
  view: LibraryView,
  message: Turn,
): { proposal: Proposal; edges: ProposedEdge[] }[] {
  const { state } = view;
  const thread = state.conversations.get(message.conversation)?.thread;
  const open = state.proposals
    .where("status", "open")
    .filter(({ kind }) => kind === "edges")
    .sort((a, b) => b.number - a.number);
  const here = open.filter(
    ({ conversation, pull }) => conversation === message.conversation || pull === thread,
  );
  return (here.length > 0 ? here : open.slice(0, 1)).map((proposal) => ({
    proposal,
    edges: weakestFirst(edgesOf(view, state.waitingIn(proposal.number))),
  }));
}

/** The works that she was last shown here: a reply's sources, in their order, or what she asked to `/read`. */
export function worksAtHand(view: LibraryView, message: Turn): Work[] {
  const { state, main } = view;
  const shownIn = (turn: Turn): Work[] => {
    if (turn.kind === "command") {
      const asked = /^\s*\/read\s+(.+)/i.exec(turnText(state, turn))?.[1];
      return asked ? worksNamed(view, withoutPart(asked)) : [];
    }
    const pointers = turn.answer?.citations.flatMap((citation) => citation.pointers) ?? [];
    return pointers.flatMap((pointer) => main.held(parsePointer(pointer).id)?.work ?? []);
  };
  const turns = state.turns.last("conversation", message.conversation, TURNS_LOOKED_BACK);
  for (const turn of turns.toReversed().filter((one) => state.stands(one))) {
    const works = shownIn(turn);
    if (works.length > 0) return [...new Map(works.map((work) => [work.id, work])).values()];
  }
  return [];
}

/** The work's name in "Vale 2021 page 3". */
export function withoutPart(argument: string): string {
  return argument.trim().replace(PART_OF_WORK, "");
}

/** The most readable name that fits this work and no other, in quotes, as a command takes it. */
export function nameFor(view: LibraryView, work: Work): string {
  const { authors, year, doi, title, id } = work;
  const names = [
    authors[0] && year && `${surname(authors[0])} ${year}`,
    view.main.filesOf(id)[0]?.name,
    doi,
    title,
  ];
  const fits = (name: string): boolean =>
    !/["“”`,;\p{C}]/u.test(name) &&
    worksNamed(view, name)
      .map((one) => one.id)
      .join() === id;
  const name = names.find((one) => one && fits(one));
  return `"${name ?? `doc:${textOfWork(view, work)?.copy.id.slice(0, 12)}`}"`;
}
