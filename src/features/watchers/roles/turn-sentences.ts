import { pointerTo } from "../../../base/core/pointer.ts";
import { overlaps } from "../../../base/core/span.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { type EdgeDraft, operatorsForAgents } from "../../../kernel/agents/candidates.ts";
import { SHELVES } from "../../../kernel/agents/dewey-field.ts";
import { Numbering, type Shown } from "../../../kernel/agents/numbering.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { AmendmentTables } from "../../amendments/record.ts";
import { relationsIn } from "../../offline/cue-phrases.ts";
import { nearbyNodes } from "./nearby-nodes.ts";

const SENTENCES_PER_TURN = 150;

/** Turns as the scribe and the auditor read them: sentence by sentence, without the words that code wrote. */
export class TurnSentences {
  readonly numbering = new Numbering();
  private readonly agents: AgentContext;
  private readonly sentences: Shown["sentences"];

  constructor(agents: AgentContext, turns: Turn[]) {
    this.agents = agents;
    this.sentences = turns.flatMap((turn) => {
      const reading = Reading.at(agents.view, pointerTo("turn", turn.id));
      const own = reading
        .sentences()
        .filter((span) => !turn.answer?.framing.some((frame) => overlaps(frame, span)));
      if (own.length > SENTENCES_PER_TURN)
        agents.caller.tell(
          `Edges were looked for only in the first ${SENTENCES_PER_TURN} sentences of ${turn.id}.`,
        );
      const speaker = turn.actor.kind === "agent" ? `The ${turn.actor.name} (a model)` : turn.actor.name;
      return this.numbering.show(`${speaker} said:`, reading, own.slice(0, SENTENCES_PER_TURN)).sentences;
    });
  }

  /** The legend and the shelves, which are the same from call to call; the nodes that may be meant; then the turns. */
  material(part: Part): Piece[] {
    const operators = operatorsForAgents(this.agents.view.main.rules.legend());
    const legend = operators.map(({ name, reads, says }) => `- ${name}: "A ${reads} B". ${says}\n`).join("");
    const { items } = this.agents.view.state;
    const amendments = this.agents.view.state.of(AmendmentTables);
    const pending = amendments.proposed
      .where("kind", "operator")
      .filter(({ amendment }) => items.get(`amendment:${amendment}`)?.status === "waiting")
      .map(({ name, entry, definition }) => `- ${name}: "A ${entry.reads} B". ${definition}\n`);
    const proposed =
      pending.length > 0
        ? `\nNot approved yet. Use one where it fits, and the edge will wait on it:\n${legible(pending.join(""))}`
        : "";
    const said = this.sentences.map(({ text }) => text).join(" ");
    const nodes = (part.sees.includes("map") ? nearbyNodes(this.agents, said) : []).map(
      ({ label, also }) => `- ${label}${also.length > 0 ? ` (also: ${also.join(", ")})` : ""}\n`,
    );
    return [
      { whole: `# Legend\n\n${legend}${proposed}\n` },
      { whole: SHELVES },
      `# Concepts already in use\n\n${legible(nodes.join("")) || "None that these turns name.\n"}\n# Turns\n\n`,
      ...this.numbering.pieces,
    ];
  }

  /** What cue phrases find in them. Edges with a mechanism say more, so they come first. */
  byCuePhrases(): EdgeDraft[] {
    return this.sentences
      .flatMap(({ n, text }) => relationsIn(text).map((relation) => ({ evidence: [n], ...relation })))
      .sort((a, b) => Number(b.mechanism !== null) - Number(a.mechanism !== null));
  }
}
