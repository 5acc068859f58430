import { isDeepStrictEqual } from "node:util";
import { AlreadyDone, CarrelError, misuse } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { accountOf, canonical, labelOf, nodeNamed } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { type SlashCommand, splitPhrase, whereToDecide } from "../../kernel/operations/slash-command.ts";
import { begin } from "../../kernel/proposals/proposing.ts";
import { firstNode } from "./arguments.ts";
import { amendNode, assertNotProposed } from "./propose.ts";
import { NodeFields } from "./record.ts";

const NAME_CHARACTERS = 80;

function assertNew(view: LibraryView, code: string, fields: NodeFields): void {
  assertNotProposed(
    view,
    code,
    (change) => change.type === "node.amended" && isDeepStrictEqual(change.fields, fields),
  );
}

const sameNode: SlashCommand = {
  name: "same-node",
  takes: "NODE NODE [reason]",
  does: "proposes that the first node is the second; put a name of several words in quotes",
  run:
    ({ worker: { library }, argument, turn }) =>
    (draft, time) => {
      const [first, rest] = firstNode(sameNode, library, argument);
      const [second, given] = firstNode(sameNode, library, rest);
      const [twin, kept] = [canonical(library, first), canonical(library, second)];
      if (twin === kept) throw new AlreadyDone("Those are one node already.");
      if (!library.main.registry.get(kept))
        throw new CarrelError(
          "bad-input",
          "The second node is only proposed.",
          "Merge its proposal first, or name them in the other order.",
        );
      if (accountOf(library, twin) !== accountOf(library, kept))
        throw new CarrelError(
          "not-allowed",
          "Only one of them is personal, or they concern different people.",
          "Mark both alike with `/personal` first.",
        );
      assertNew(library, twin, { "same-as": kept });
      const reason = given || "Two names were coined for one thing";
      const entry = { draft, view: library, time, actor: turn.actor };
      const proposing = begin(entry, { kind: "map", title: "Make two nodes one", reason });
      amendNode(proposing, twin, { "same-as": kept });
      return `Once an administrator approves, ${plain(labelOf(library, twin))} is ${plain(labelOf(library, kept))}. ${whereToDecide(library, proposing.proposal)}`;
    },
};

const node: SlashCommand = {
  name: "node",
  takes: "NODE label|hanzi|alias|dewey VALUE [reason]",
  does: "proposes a change to a node, such as `/node caffeine dewey 615.785`",
  run:
    ({ worker: { library }, argument, turn }) =>
    (draft, time) => {
      const [named, rest] = firstNode(node, library, argument);
      const [field, more] = splitPhrase(rest);
      const [written, given] = splitPhrase(more);
      const value = clip(written, NAME_CHARACTERS);
      if (!["label", "hanzi", "alias", "dewey"].includes(field) || !value)
        throw misuse(node, "Say what to change, and to what.");
      const rival = field !== "dewey" && nodeNamed(library, value);
      if (rival && canonical(library, rival) !== canonical(library, named))
        throw new CarrelError(
          "bad-input",
          `${code(value)} names another node.`,
          "If they are one, use `/same-node`.",
        );
      const fields = NodeFields.safeParse(field === "alias" ? { aliases: [value] } : { [field]: value });
      if (!fields.success) throw misuse(node, `That ${field} ${fields.error.issues[0]?.message}.`);
      assertNew(library, named, fields.data);
      const reason = given || `${turn.actor.name} asked for it`;
      const entry = { draft, view: library, time, actor: turn.actor };
      const proposing = begin(entry, { kind: "map", title: `Change a node's ${field}`, reason });
      amendNode(proposing, named, fields.data);
      return `The change is proposed. ${whereToDecide(library, proposing.proposal)}`;
    },
};

export const NODE_COMMANDS = [sameNode, node];
