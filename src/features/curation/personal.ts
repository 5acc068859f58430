import { AlreadyDone, CarrelError, misuse } from "../../base/core/errors.ts";
import { clip, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { nodeAt, nodeNamed, nodesNaming, personalNodes, twinsOf } from "../../kernel/disclosure/personal.ts";
import { codeFor } from "../../kernel/map/node.ts";
import {
  edgeNumbers,
  edgesAndReason,
  type SlashCommand,
  splitPhrase,
  whereToDecide,
} from "../../kernel/operations/slash-command.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import { begin } from "../../kernel/proposals/proposing.ts";
import { amendNode, retract } from "./propose.ts";
import { CurationTables } from "./record.ts";

const LABEL_CHARACTERS = 80;

const personal: SlashCommand = {
  name: "personal",
  takes: "NODE ACCOUNT|off [reason]",
  does: "marks a node, old or new, as the personal matter of one account",
  needs: "administrator",
  async run({ worker: { library }, argument, administrator }) {
    const { actor } = await administrator();
    const [label, rest] = splitPhrase(argument);
    const [who, given] = splitPhrase(rest);
    const account = who.toLowerCase() === "off" ? null : clip(who.replace(/^@/, ""), LABEL_CHARACTERS);
    // Otherwise the second word of a name would be taken for the account.
    const isAccount = account === null || who.startsWith("@") || /^["“`]/.test(rest);
    if (!codeFor(label) || account === "" || !isAccount)
      throw misuse(
        personal,
        "Name the node, in quotes if it has several words, and then the account, as @login.",
      );
    return (draft, time) => {
      const known = nodeNamed(library, label);
      const code = known ?? codeFor(label) ?? "";
      if ((personalNodes(library).find((node) => node.code === code)?.personal ?? null) === account)
        throw new AlreadyDone("That is how it stands already.");
      const node = { code, label: clip(label, LABEL_CHARACTERS), aliases: [] };
      if (!known) draft.add({ type: "node.proposed", node, actor });
      const entry = { draft, view: library, time, actor };
      const title = account ? "Write a personal matter in hex" : "Write a node in plain text again";
      // Her reason may name the person, so it stays on the record and off the pull request.
      const proposing = begin(entry, { kind: "map", title, reason: "An administrator marked it so" });
      const reason = given || "No reason was given";
      const namesakes = nodesNaming(library, nodeAt(library, code) ?? { code, label, aliases: [] });
      for (const twin of new Set([...twinsOf(library, code), ...namesakes])) {
        draft.add({ type: "node.marked", code: twin, account, reason, actor });
        amendNode(proposing, twin, {});
      }
      return paragraphs(
        account
          ? "From now on that node and its edges are left out of listings, diagrams, exports and notifications, and no reply is given them."
          : "That node is an ordinary one again.",
        `Its files on main change by a merge. ${whereToDecide(library, proposing.proposal)}`,
        account &&
          "A turn that names it, and the reply to that turn, can now be read only in their own conversation.",
      );
    };
  },
};

const settle: SlashCommand = {
  name: "settle",
  takes: "CONFLICT stands|wrong NUMBERS [reason]",
  does: "gives your word on a conflict about your own personal matter",
  run:
    ({ worker: { library }, argument, turn }) =>
    (draft, time) => {
      const { state } = draft;
      const { actor } = turn;
      const [, number = "", word, rest = ""] =
        /^(\d+)\s+(stands|wrong)\b[,:]?\s*([\s\S]*)$/i.exec(argument) ?? [];
      if (!word) throw misuse(settle, "Give the conflict's number, and your word on it.");
      const conflict = state.of(CurationTables).conflicts.get(Number(number));
      if (!conflict || conflict.settled)
        throw new CarrelError("not-found", `There is no open conflict ${number}.`, "");
      // At a keyboard anyone can give any name, and others can edit a comment.
      const proven = !turn.editable && (library.forge === null || turn.alias !== undefined);
      if (!proven || actor.name.toLowerCase() !== conflict.account.toLowerCase())
        throw new CarrelError(
          "not-allowed",
          `Only ${plain(conflict.account)} can settle this, in a new comment of her own.`,
          "",
        );
      const { edges, reason: given } =
        word.toLowerCase() === "wrong" ? edgesAndReason(settle, state, rest) : { edges: [], reason: rest };
      if (edges.some(({ hash }) => !conflict.edges.includes(hash)))
        throw misuse(settle, `This conflict is over ${edgeNumbers(state.edges.among(conflict.edges))}.`);

      const wrong = edges.map(({ hash }) => hash);
      const why = given || "No reason was given";
      draft.add({ type: "conflict.settled", conflict: conflict.conflict, wrong, reason: why, actor });
      const reason = "The person whom it concerns says that it is wrong";
      for (const { key, proposal, status } of state.items.among(wrong.map((hash) => `edge:${hash}`))) {
        const head = library.home.tip(branchOf(proposal));
        const drop = { proposal, head, items: [key], reason, reasonFrom: "proposal" as const };
        if (status === "waiting") draft.add({ type: "items.dropped", ...drop, actor });
      }
      const standing = wrong.filter((hash) => library.main.stands(hash));
      if (standing.length === 0)
        return edges.length > 0
          ? `Dropped ${edgeNumbers(edges)}.`
          : "It stands as it is, and will not be raised again.";
      const entry = { draft, view: library, time, actor };
      const proposing = begin(entry, { kind: "map", title: "Retract a personal edge", reason });
      for (const id of standing) retract(proposing, { of: "edge", id });
      return `Your word is on the record. Taking an edge off the map needs a merge. ${whereToDecide(library, proposing.proposal)}`;
    },
};

export const PERSONAL_COMMANDS = [settle, personal];
