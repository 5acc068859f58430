import { CarrelError } from "../core/errors.ts";
import { parsePointer, pointerTo } from "../core/pointer.ts";
import type { EdgeJudgement, Verification } from "../record/events/agents.ts";
import { turnNumber } from "../record/paths.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import type { Failure } from "./calling/caller.ts";
import type { Part } from "./calling/cast.ts";
import type { Desk } from "./calling/task.ts";
import { type Candidate, Candidates, type EdgeInHand } from "./candidates.ts";
import { Reading } from "./reading.ts";
import { audit } from "./roles/auditor.ts";
import { verifyEdges } from "./roles/edge-verifier.ts";
import { scribe } from "./roles/scribe.ts";
import { verify } from "./roles/verifier.ts";

const TURNS_READ = 60;
const BYTES_READ = 120_000;
const EDGES_AUDITED = 40;

/** What the watchers made of some turns. It is only a value: their caller records it. */
export interface Observations {
  verification: Verification | null;
  scribed: Candidate[];
  missed: Candidate[];
  judgements: EdgeJudgement[];
  /** The last turn that a periodic audit read. */
  auditedThrough: string | null;
  failures: (Failure & { role: string })[];
}

/** One round of watching. A watcher that fails is noted, and the others go on. */
export class Watchers {
  private readonly desk: Desk;
  private readonly conversation: Conversation;
  private readonly fresh = new Map<string, Verification>();
  private readonly candidates: Candidates;
  private readonly seen: Observations = {
    verification: null,
    scribed: [],
    missed: [],
    judgements: [],
    auditedThrough: null,
    failures: [],
  };

  constructor(desk: Desk, conversation: Conversation) {
    this.desk = desk;
    this.conversation = conversation;
    this.candidates = new Candidates(desk.view, this.fresh);
  }

  /** The verifier scores the reply, the scribe proposes, and the auditor looks at new edges or takes its regular turn. */
  async afterReply(message: Turn, reply: Turn): Promise<Observations> {
    const { desk, seen } = this;
    const due = (part: Part): boolean => this.conversation.replies % part.seat.every === 0;
    desk.caller.exchange.add(message.id).add(reply.id);

    await this.play("verifier", due, async (part) => {
      seen.verification = await verify(
        desk,
        part,
        Reading.at(desk.view, pointerTo("turn", reply.id)),
        reply.answer,
      );
      this.fresh.set(reply.id, seen.verification);
      return null;
    });
    await this.play(
      "scribe",
      (part) => due(part) && part.may.includes("propose"),
      async (part) => {
        const turns =
          part.seat.every === 1 ? [message, reply] : this.latestTurns(part).slice(-2 * part.seat.every);
        const scribed = await scribe(desk, part, turns, this.candidates);
        if ("cause" in scribed) return scribed;
        seen.scribed = scribed;
        return null;
      },
    );
    const periodic = (part: Part): boolean => this.conversation.unaudited >= part.seat.every;
    await this.play(
      "auditor",
      (part) => periodic(part) || seen.scribed.length > 0,
      (part) =>
        periodic(part) ? this.auditSinceLast(part) : this.audit(part, [message, reply], seen.scribed, false),
    );
    return this.judgeNewEdges();
  }

  async lastAudit(): Promise<Observations> {
    await this.play(
      "auditor",
      () => this.conversation.unaudited > 0,
      (part) => this.auditSinceLast(part),
    );
    return this.judgeNewEdges();
  }

  private async auditSinceLast(part: Part): Promise<Failure | null> {
    const { state } = this.desk.view;
    const since = turnNumber(this.conversation.auditedThrough ?? "t0");
    const turns = this.latestTurns(part).filter((turn) => turnNumber(turn.id) > since);
    const ids = new Set(turns.map((turn) => turn.id));
    const drawn = state.edges
      .last("conversation", this.conversation.id, EDGES_AUDITED)
      .filter((edge) => edge.pointers.some((pointer) => ids.has(parsePointer(pointer).id)))
      .filter((edge) => state.items.get(`edge:${edge.hash}`)?.status !== "rejected");
    const failure = await this.audit(part, turns, [...drawn, ...this.seen.scribed], true);
    if (!failure) this.seen.auditedThrough = turns.at(-1)?.id ?? null;
    return failure;
  }

  private async audit(
    part: Part,
    turns: Turn[],
    edges: EdgeInHand[],
    periodic: boolean,
  ): Promise<Failure | null> {
    if (turns.length === 0) return null;
    const report = await audit(this.desk, part, { turns, edges, periodic }, this.candidates);
    if ("cause" in report) {
      const unchecked = {
        role: "auditor",
        binding: part.binding,
        verdict: "unchecked",
        grounds: report.message,
      } as const;
      this.seen.judgements.push(
        ...this.seen.scribed.map(({ hash }) => ({ edge: hash, evidence: [], ...unchecked })),
      );
      return report;
    }
    this.seen.judgements.push(...report.judgements);
    this.seen.missed = report.missed;
    return null;
  }

  private async judgeNewEdges(): Promise<Observations> {
    const edges = [...this.seen.scribed, ...this.seen.missed];
    await this.play(
      "verifier",
      () => edges.length > 0,
      async (part) => {
        this.seen.judgements.push(...(await verifyEdges(this.desk, part, edges)));
        return null;
      },
    );
    return this.seen;
  }

  /** The conversation's latest messages and replies that this role may read, oldest first, as many as fit. */
  private latestTurns(part: Part): Turn[] {
    const { view, caller } = this.desk;
    const turns = view.state.turns
      .last("conversation", this.conversation.id, TURNS_READ)
      .filter((turn) => (turn.kind === "message" || turn.kind === "reply") && view.state.stands(turn))
      .filter((turn) => part.sees.includes("transcript") || caller.exchange.has(turn.id));
    while (turns.length > 2 && turns.reduce((bytes, turn) => bytes + turn.bytes, 0) > BYTES_READ)
      turns.shift();
    return turns;
  }

  private async play(
    role: string,
    due: (part: Part) => boolean,
    work: (part: Part) => Promise<Failure | null>,
  ): Promise<void> {
    const part = this.desk.cast.parts.get(role);
    if (!part || !due(part)) return;
    const failure = await work(part).catch((error: unknown): Failure => {
      if (error instanceof CarrelError && error.code === "bad-governance")
        return { cause: error.code, message: error.message };
      throw error;
    });
    if (failure) this.seen.failures.push({ role, ...failure });
  }
}
