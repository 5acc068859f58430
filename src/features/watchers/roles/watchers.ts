import { CarrelError } from "../../../base/core/errors.ts";
import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import { series } from "../../../base/core/words.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { type Candidate, Candidates, type EdgeInHand } from "../../../kernel/agents/candidates.ts";
import { overflowOf } from "../../../kernel/agents/recall.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Shape } from "../../../kernel/library/governance/roles.ts";
import type { EdgeJudgement, Verification } from "../../../kernel/record/events/agents.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import type { Conversation, Turn } from "../../../kernel/record/rows.ts";
import { verify } from "../../verification/roles/verifier.ts";
import { audit } from "./auditor.ts";
import { type Remark, remarkOn } from "./commentator.ts";
import { verifyEdges } from "./edge-verifier.ts";
import { scribe } from "./scribe.ts";

const TURNS_READ = 60;
const BYTES_READ = 120_000;
const EDGES_AUDITED = 40;

/** What the watchers made of some turns. It is only a value: their caller records it. */
export interface Observations {
  verification: Verification | null;
  scribed: Candidate[];
  missed: Candidate[];
  judgements: EdgeJudgement[];
  remarks: Remark[];
  /** The last turn that a periodic audit read. */
  auditedThrough: string | null;
  failures: (Failure & { role: string })[];
}

/** One round of watching. A watcher that fails is noted, and the others go on. */
export class Watchers {
  private readonly agents: AgentContext;
  private readonly conversation: Conversation;
  private readonly verifications = new Map<string, Verification>();
  private readonly candidates: Candidates;
  private readonly seen: Observations = {
    verification: null,
    scribed: [],
    missed: [],
    judgements: [],
    remarks: [],
    auditedThrough: null,
    failures: [],
  };

  constructor(agents: AgentContext, conversation: Conversation) {
    this.agents = agents;
    this.conversation = conversation;
    this.candidates = new Candidates(agents.view, this.verifications);
  }

  /** The verifier scores the reply, the scribe proposes, the auditor looks at new edges or takes its regular turn, and the gallery remarks. */
  async afterReply(message: Turn, reply: Turn): Promise<Observations> {
    const { agents, seen } = this;
    const due = (part: Part): boolean => this.conversation.replies % part.seat.every === 0;
    agents.caller.exchange.add(message.id).add(reply.id);

    await this.runEach(this.verifier().filter(due), async (part) => {
      const text = Reading.at(agents.view, pointerTo("turn", reply.id));
      seen.verification = await verify(agents, part, text, reply);
      this.verifications.set(reply.id, seen.verification);
      return null;
    });
    // Talk about a proposal must not breed another.
    if (agents.view.state.proposalDiscussedIn(this.conversation.id)) return seen;
    await this.runEach(this.answeringWith("edges").filter(due), (part) => {
      const { every } = part.seat;
      const turns =
        every === 1 ? [message, reply] : this.fitting(part, this.latestTurns(part).slice(-2 * every));
      return this.scribe(part, turns);
    });
    const periodic = (part: Part): boolean =>
      part.role === "auditor" ? this.conversation.unaudited >= part.seat.every : due(part);
    await this.runEach(
      this.answeringWith("audit").filter((part) => periodic(part) || seen.scribed.length > 0),
      (part) =>
        periodic(part) ? this.auditSinceLast(part) : this.audit(part, [message, reply], seen.scribed, false),
    );
    await this.judgeNewEdges();
    const gallery = agents.cast.gallery.filter(
      (part) => due(part) && mayAnnotate(part) && part.binding !== OFFLINE,
    );
    await this.runEach(gallery, async (part) => {
      const remark = await remarkOn(agents, part, [message, reply]);
      if ("cause" in remark) return remark;
      if (remark.text) seen.remarks.push(remark);
      return null;
    });
    return seen;
  }

  async lastAudit(): Promise<Observations> {
    await this.runEach(this.conversation.unaudited > 0 ? this.answeringWith("audit") : [], (part) =>
      this.auditSinceLast(part),
    );
    return this.judgeNewEdges();
  }

  /** A scribe that is addressed reads the exchange. An auditor reads the conversation, audited before or not. */
  async onRequest(asked: Part, exchange: Turn[]): Promise<Observations> {
    const standing = exchange.filter((turn) => this.agents.view.state.stands(turn));
    for (const { id } of standing) this.agents.caller.exchange.add(id);
    await this.runEach([asked], (part) =>
      part.contract.answers === "edges" ? this.scribe(part, standing) : this.auditSinceLast(part, "t0"),
    );
    return this.judgeNewEdges();
  }

  private answeringWith(shape: Shape): Part[] {
    return [...this.agents.cast.parts.values()].filter(({ contract }) => contract.answers === shape);
  }

  /** A reply has one score, so other roles that give rulings speak only when they are addressed. */
  private verifier(): Part[] {
    return this.answeringWith("rulings").filter((part) => part.role === "verifier" && mayAnnotate(part));
  }

  private async scribe(part: Part, turns: Turn[]): Promise<Failure | null> {
    if (!part.contract.may.includes("propose")) return null;
    const scribed = await scribe(this.agents, part, turns, this.candidates);
    if ("cause" in scribed) return scribed;
    this.seen.scribed.push(...scribed);
    return null;
  }

  private async auditSinceLast(
    part: Part,
    last: string | null = this.conversation.auditedThrough,
  ): Promise<Failure | null> {
    const { state } = this.agents.view;
    const since = this.latestTurns(part).filter((turn) => turnNumber(turn.id) > turnNumber(last ?? "t0"));
    const turns = this.fitting(part, since);
    const ids = new Set(turns.map((turn) => turn.id));
    const drawn = state.edges
      .last("conversation", this.conversation.id, EDGES_AUDITED)
      .filter((edge) => edge.pointers.some((pointer) => ids.has(parsePointer(pointer).id)))
      .filter((edge) => state.items.get(`edge:${edge.hash}`)?.status !== "rejected");
    const failure = await this.audit(part, turns, [...drawn, ...this.seen.scribed], true);
    if (!failure && part.role === "auditor") this.seen.auditedThrough = turns.at(-1)?.id ?? null;
    return failure;
  }

  private async audit(
    part: Part,
    turns: Turn[],
    edges: EdgeInHand[],
    periodic: boolean,
  ): Promise<Failure | null> {
    if (turns.length === 0) return null;
    const report = await audit(this.agents, part, { turns, edges, periodic }, this.candidates);
    if ("cause" in report) {
      const unchecked = { role: "auditor", binding: part.binding, verdict: "unchecked" } as const;
      for (const { hash } of this.seen.scribed)
        this.seen.judgements.push({ edge: hash, evidence: [], ...unchecked, grounds: report.message });
      return report;
    }
    this.seen.judgements.push(...report.judgements);
    this.seen.missed.push(...report.missed);
    return null;
  }

  private async judgeNewEdges(): Promise<Observations> {
    const edges = [...this.seen.scribed, ...this.seen.missed];
    await this.runEach(edges.length > 0 ? this.verifier() : [], async (part) => {
      this.seen.judgements.push(...(await verifyEdges(this.agents, part, edges)));
      return null;
    });
    return this.seen;
  }

  /** The conversation's latest messages and replies that this role may read, oldest first. */
  private latestTurns(part: Part): Turn[] {
    const { view, caller } = this.agents;
    return view.state.turns
      .last("conversation", this.conversation.id, TURNS_READ)
      .filter((turn) => (turn.kind === "message" || turn.kind === "reply") && view.state.stands(turn))
      .filter((turn) => part.sees.includes("transcript") || caller.exchange.has(turn.id));
  }

  /** The last exchange, and as many of the turns before it as fit. */
  private fitting(part: Part, turns: Turn[]): Turn[] {
    const room = turns.slice(-2).reduce((bytes, turn) => bytes - turn.bytes, BYTES_READ);
    const overflow = overflowOf(turns.slice(0, -2), room);
    if (overflow.length > 0)
      this.agents.caller.tell(`The ${part.role} had no room for ${series(overflow.map(({ id }) => id))}.`);
    return turns.filter((turn) => !overflow.includes(turn));
  }

  private async runEach(parts: Part[], work: (part: Part) => Promise<Failure | null>): Promise<void> {
    for (const part of parts) {
      const failure = await work(part).catch((error: unknown): Failure => {
        if (error instanceof CarrelError && error.code === "bad-governance")
          return { cause: error.code, message: error.message };
        throw error;
      });
      if (failure) this.seen.failures.push({ role: part.role, ...failure });
    }
  }
}

function mayAnnotate({ contract }: Part): boolean {
  return contract.may.includes("annotate");
}
