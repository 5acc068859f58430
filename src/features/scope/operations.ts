import { z } from "zod";
import { CarrelError, misuse } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import { tagsOf } from "../../kernel/library/tags.ts";
import { NO_INPUT, type Operation, operation, Reason } from "../../kernel/operations/operation.ts";
import { assertPrivate, judgeLandings, type Session } from "../../kernel/operations/session.ts";
import { type SlashCommand, splitPhrase, whereToDecide } from "../../kernel/operations/slash-command.ts";
import { merge, openProposals } from "../review/decide.ts";
import { declineOfferedTag } from "./decline.ts";
import { declineTag, proposalNamed, retag, type TagRequest } from "./propose.ts";

const DOES = {
  tag: "proposes a tag for one or several works",
  untag: "proposes to take a tag off some works or all; with `proposal N`, declines it there",
};

function inConversation(name: keyof typeof DOES, takes: string): SlashCommand {
  const remove = name === "untag";
  const command: SlashCommand = {
    name,
    takes,
    does: DOES[name],
    async run({ worker: { library }, turn: { actor, conversation }, argument, administrator }) {
      const [tag, rest] = splitPhrase(argument);
      const works = rest.split(/[,;]?\s*\n/).filter((line) => line.trim());
      if (!tag || (!remove && works.length === 0))
        throw misuse(command, "Give the tag, in quotes if it has several words, and then the works.");
      const proposal =
        remove && proposalNamed(library, works, library.state.proposalDiscussedIn(conversation)?.number);
      if (proposal) {
        const by = await administrator();
        return (draft) => declineTag(draft, library, by, { tag, proposal });
      }
      const { text, propose } = await retag(library, actor, { tag, works, remove });
      return propose ? (draft) => paragraphs(text, whereToDecide(library, propose(draft))) : text;
    },
  };
  return command;
}

interface Outcome {
  tag: string;
  works: string[];
  proposal: number | null;
  merged: boolean;
  url: string | null;
  text: string;
}

async function atTheKeyboard(session: Session, request: TagRequest, atOnce: boolean): Promise<Outcome> {
  const { library, actor } = session;
  await assertPrivate(session);
  await judgeLandings(session);
  const heading = { subject: "Change tags", actor, reason: request.reason ?? `${actor.name} asked` };
  const unchanged = { tag: request.tag, works: [], proposal: null, merged: false, url: null };
  const from = request.remove && proposalNamed(library, request.works);
  if (from)
    return {
      ...unchanged,
      text: await declineOfferedTag(session, { tag: request.tag, proposal: from }, heading.reason),
    };
  if (!request.remove && request.works.length === 0)
    throw new CarrelError("usage", "No work was named.", "Name the works after the tag.");
  const { tag, works, text, propose } = await retag(library, actor, request);
  if (!propose) return { ...unchanged, tag, text };
  const proposal = await library.append(heading, propose);
  const url = (await openProposals(session)).find(({ number }) => number === proposal)?.url ?? null;
  const merged = atOnce && (await merge(session, proposal, request.reason)).decided;
  const next = merged
    ? `Merged as proposal ${proposal}.`
    : `It waits in ${proposalName(library, proposal)}. ${url ? `Merge it at ${url}` : `Accept it with \`carrel merge ${proposal}\`.`}`;
  return { tag, works, proposal, merged, url, text: paragraphs(text, next) };
}

function onCommandLine(name: keyof typeof DOES, works: string): Operation {
  return operation({
    name,
    does: DOES[name],
    returns: "`{tag, works, proposal, merged, url}`; `works` has the ids of those that change",
    needs: "session",
    input: z.object({
      tag: z.string().describe("in quotes if it has several words"),
      works: z.array(z.string()).default([]).describe("each in quotes: a work, a list of works, or a tag"),
      merge: z.boolean().optional().describe("accept it at once"),
      reason: Reason.optional(),
    }),
    run: ({ session }, { merge = false, ...request }) =>
      atTheKeyboard(session, { ...request, remove: name === "untag" }, merge),
    json: ({ text: _, ...outcome }) => outcome,
    text: ({ text }) => text,
    on: { cli: { usage: `<tag> ${works} --merge --reason <text>` } },
  });
}

const tags = operation({
  name: "tags",
  does: "lists the tags, with how many works have each",
  returns: "`{tags: [{tag, works}]}`",
  needs: "reader",
  input: NO_INPUT,
  run: ({ library }) => ({ tags: tagsOf(library.main.works()) }),
  text: ({ tags }) =>
    bullets(tags.map(({ tag, works }) => `${plain(tag)}: ${count(works, "work")}`)) ||
    "No work has a tag yet. `/tag TAG WORK, WORK` proposes one.",
  on: { cli: {}, slash: {} },
});

export const TAG_OPERATIONS = [
  inConversation("tag", "TAG WORK, WORK"),
  inConversation("untag", "TAG [WORK, WORK | proposal N]"),
  onCommandLine("tag", "<works...>"),
  onCommandLine("untag", "[works...]"),
  tags,
];
