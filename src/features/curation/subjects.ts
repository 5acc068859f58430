import { agent } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { accountOf, canonical } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { MapNode } from "../../kernel/map/node.ts";
import { type SlashCommand, whereToDecide } from "../../kernel/operations/slash-command.ts";
import { begin } from "../../kernel/proposals/proposing.ts";
import { amendNode } from "./propose.ts";
import { CurationTables } from "./record.ts";
import { classify } from "./roles/classifier.ts";

const BATCH = 40;
const BY_HAND = "You can give a number yourself, with `/node NODE dewey NUMBER`.";

function numbersProposed({ state }: LibraryView, code: string): { dewey: string; waiting: boolean }[] {
  return state
    .of(CurationTables)
    .changes.where("subject", code)
    .flatMap((change) => {
      const dewey = change.type === "node.amended" && change.fields.dewey;
      return dewey ? { dewey, waiting: state.items.get(`map:${change.change}`)?.status === "waiting" } : [];
    });
}

/** Personal nodes are left out, since a proposal could not show what it does to them. */
function unnumbered(view: LibraryView): MapNode[] {
  const mayNumber = (code: string): boolean =>
    canonical(view, code) === code &&
    accountOf(view, code) === null &&
    !numbersProposed(view, code).some(({ waiting }) => waiting);
  return view.main.registry.all().filter(({ code, dewey }) => !dewey && mayNumber(code));
}

/** A random sample, seeded by the turn, so that nodes which fit no subject cannot hold up the rest. */
function batchOf(nodes: MapNode[], turn: string): MapNode[] {
  const lots = nodes.map(({ code }) => sha256(`${turn} ${code}`));
  const drawn = new Set(lots.toSorted().slice(0, BATCH));
  return nodes.filter((_, place) => drawn.has(lots[place] ?? ""));
}

export const classifyNodes: SlashCommand = {
  name: "classify",
  takes: "",
  does: `proposes Dewey numbers for nodes that have none, ${BATCH} at a time`,
  async run({ worker: { library }, argument, turn, agents }) {
    if (argument) throw new CarrelError("usage", "`/classify` takes nothing after its name.", BY_HAND);
    const batch = batchOf(unnumbered(library), turn.id);
    if (batch.length === 0) return "No approved node is waiting for a subject.";
    const part = agents().cast.partOf("scribe");
    if (!part.contract.may.includes("propose"))
      throw new CarrelError("not-allowed", "In roles.yml the scribe may not propose anything.", BY_HAND);
    const chosen = await classify(agents(), part, batch);
    if ("cause" in chosen) return paragraphs(chosen.message, BY_HAND);

    return (draft, time) => {
      // Someone may have given a number while the model was at work.
      const lacking = new Set(unnumbered(library).map(({ code }) => code));
      const fresh = [...chosen].filter(
        ([code, number]) =>
          lacking.has(code) && !numbersProposed(library, code).some(({ dewey }) => dewey === number),
      );
      if (fresh.length === 0)
        return `The scribe looked at ${count(batch.length, "node")}, and had no new subject to propose. ${BY_HAND}`;
      const title = `Give ${count(fresh.length, "node")} a subject`;
      const reason = `${turn.actor.name} asked the scribe to classify nodes that had no number`;
      const entry = { draft, view: library, time, actor: turn.actor };
      const proposing = begin(entry, { kind: "map", title, reason });
      for (const [code, dewey] of fresh)
        amendNode({ ...proposing, actor: agent(part.role) }, code, { dewey });
      const left = lacking.size - fresh.length;
      return paragraphs(
        `The scribe chose a subject for ${count(fresh.length, "node")}. ${whereToDecide(library, proposing.proposal)}`,
        left > 0 && `That leaves ${count(left, "node")} without one. Write \`/classify\` again to go on.`,
      );
    };
  },
};
