import { pointerTo } from "../../../base/core/pointer.ts";
import { overlaps, type Span } from "../../../base/core/span.ts";
import { count } from "../../../base/core/words.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import {
  type Candidate,
  type Candidates,
  type EdgeDraft,
  operatorsForAgents,
  SENTENCES_PER_EDGE,
} from "../../../kernel/agents/candidates.ts";
import { SHELVES } from "../../../kernel/agents/dewey-field.ts";
import { Numbering, type Shown } from "../../../kernel/agents/numbering.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { hasSigns } from "../../../kernel/map/legend.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { AmendmentTables } from "../../amendments/record.ts";
import { relationsIn } from "../../offline/cue-phrases.ts";
import { worthChecking } from "../../verification/roles/deliberation.ts";
import { statementsOf } from "../../verification/roles/statements.ts";
import { nearbyNodes } from "./nearby-nodes.ts";
import { isVague, statesSomething } from "./worth-keeping.ts";

const SENTENCES_PER_TURN = 150;

/** Turns as the scribe and the auditor read them: sentence by sentence, without the words that code wrote. */
export class TurnSentences {
  readonly numbering = new Numbering();
  private readonly agents: AgentContext;
  private readonly sentences: Shown["sentences"];
  private readonly candidates: Candidates;
  /** Whether an edge needs grounds and specific nodes. The rule came with the signed legend, and waits for it. */
  private readonly strict: boolean;
  /** The numbers of the sentences that can carry an edge. */
  private readonly grounds = { stated: [] as number[], sourced: [] as number[] };
  private readonly asked: string[] = [];

  constructor(agents: AgentContext, turns: Turn[], candidates: Candidates) {
    this.agents = agents;
    this.candidates = candidates;
    this.strict = hasSigns(agents.view.main.rules.legend());
    this.sentences = turns.flatMap((turn) => {
      if (turn.unproven) return [];
      const reading = Reading.at(agents.view, pointerTo("turn", turn.id));
      // A seat's suppositions are no ground for an edge.
      const claims = turn.sitting && worthChecking(agents, statementsOf(agents.view, reading, turn), turn);
      const own = reading
        .sentences()
        .filter((span) => !turn.answer?.framing.some((frame) => overlaps(frame, span)))
        .filter((span) => !claims || claims.some((claim) => overlaps(claim.span, span)));
      if (own.length > SENTENCES_PER_TURN)
        agents.caller.tell(
          `Edges were looked for only in the first ${SENTENCES_PER_TURN} sentences of ${turn.id}.`,
        );
      const speaker = turn.actor.kind === "agent" ? `The ${turn.actor.name} (a model)` : turn.actor.name;
      const byPerson = turn.actor.kind === "person";
      const spans = own.slice(0, SENTENCES_PER_TURN);
      const asks = (span: Span): boolean => this.strict && byPerson && !statesSomething(reading.text(span));
      const asking = spans.filter(asks);
      this.asked.push(...asking.map((span) => reading.text(span)));
      const { sentences } = this.numbering.show(`${speaker} said:`, reading, spans, undefined, asking);
      for (const { n } of sentences) {
        if (byPerson) this.grounds.stated.push(n);
        else if (this.numbering.cited([n]).some((one) => candidates.hasSource(one)))
          this.grounds.sourced.push(n);
      }
      return sentences;
    });
  }

  /** The new edges among a role's drafts. She is told of those that break the rule. */
  take(drafts: EdgeDraft[], { role }: Part, most: number): Candidate[] {
    const founded = drafts.filter(({ evidence }) => evidence.some((n) => this.carries(n)));
    const specific = founded.filter((draft) => this.isSpecific(draft));
    const leftOut = (number: number, why: string): void => {
      if (this.strict && number > 0)
        this.agents.caller.tell(`Left out ${count(number, "edge")} of the ${role}'s, ${why}.`);
    };
    leftOut(drafts.length - founded.length, "with neither a statement of yours nor a source as evidence");
    leftOut(founded.length - specific.length, "with a concept too vague to find again");
    // Only the first few sentences are kept, and the grounds must be among them.
    const kept = specific.map((draft) =>
      draft.evidence.slice(0, SENTENCES_PER_EDGE).some((n) => this.carries(n))
        ? draft
        : { ...draft, evidence: draft.evidence.filter((n) => this.carries(n)) },
    );
    return this.candidates.take(kept, this.numbering, role, most);
  }

  private carries(n: number): boolean {
    return !this.strict || this.grounds.stated.includes(n) || this.grounds.sourced.includes(n);
  }

  private isSpecific({ subject, object }: EdgeDraft): boolean {
    return !this.strict || ![subject, object].some(isVague);
  }

  private groundsText(): string {
    const listed = (numbers: number[]): string => numbers.join(", ") || "none";
    const { stated, sourced } = this.grounds;
    return `# Sentences that can carry an edge\n\nStated by a person: ${listed(stated)}.\nWith a source behind them: ${listed(sourced)}.\n\n`;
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
    const said = [...this.asked, ...this.sentences.map(({ text }) => text)].join(" ");
    const nodes = (part.sees.includes("map") ? nearbyNodes(this.agents, said) : []).map(
      ({ label, also }) => `- ${label}${also.length > 0 ? ` (also: ${also.join(", ")})` : ""}\n`,
    );
    return [
      { whole: `# Legend\n\n${legend}${proposed}\n` },
      { whole: SHELVES },
      `# Concepts already in use\n\n${legible(nodes.join("")) || "None that these turns name.\n"}\n# Turns\n\n`,
      ...this.numbering.pieces,
      ...(this.strict ? [this.groundsText()] : []),
    ];
  }

  /** What cue phrases find in them. Edges with a mechanism say more, so they come first. */
  byCuePhrases(): EdgeDraft[] {
    const operators = operatorsForAgents(this.agents.view.main.rules.legend());
    return this.sentences
      .filter(({ n }) => this.carries(n))
      .flatMap(({ n, text }) =>
        relationsIn(text, operators).map((relation) => ({ evidence: [n], ...relation })),
      )
      .filter((draft) => this.isSpecific(draft))
      .sort((a, b) => Number(b.mechanism !== null) - Number(a.mechanism !== null));
  }
}
