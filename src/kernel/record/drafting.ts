import type { Actor } from "../../base/core/actor.ts";
import { sha256 } from "../../base/core/hash.ts";
import { padded } from "../../base/core/shards.ts";
import type { Draft, Heading, RecordFile } from "./entry.ts";
import type { EventOf, NewEvent } from "./event.ts";
import type { TurnRecorded } from "./events/conversation.ts";
import { turnPath } from "./paths.ts";
import type { Counters } from "./rows.ts";
import { findingKey, isNews, type RecordState } from "./state.ts";

export type NewTurn = Omit<TurnRecorded, "type" | "turn" | "sha256" | "bytes"> & {
  actor: Actor;
  text: string | Buffer;
};

/** An entry in the making. It gives out numbers, so it is made afresh inside each compare-and-swap. */
export class Drafting {
  readonly state: RecordState;
  private readonly events: NewEvent[] = [];
  private readonly files: RecordFile[] = [];
  private readonly counters: Counters;
  private readonly disclose: (words: string) => string;

  /** `disclose` takes personal names out of Carrel's own words: its notices, and a proposal's title and reason. */
  constructor(state: RecordState, disclose: (words: string) => string) {
    this.disclose = disclose;
    this.state = state;
    this.counters = { ...state.counters.get() };
  }

  get isEmpty(): boolean {
    return this.events.length === 0;
  }

  add(...events: NewEvent[]): void {
    for (const event of events)
      this.events.push(
        event.type === "turn.obeyed" ? { ...event, answer: this.disclose(event.answer) } : event,
      );
  }

  attach(...files: RecordFile[]): void {
    this.files.push(...files);
  }

  conversation(opening: Omit<EventOf<"conversation.opened">, "type" | "conversation">, actor: Actor): string {
    const conversation = `c${++this.counters.conversation}`;
    this.add({ type: "conversation.opened", conversation, ...opening, actor });
    return conversation;
  }

  turn({ text, ...details }: NewTurn): string {
    const turn = `t${++this.counters.turn}`;
    const content = Buffer.from(details.kind === "notice" ? this.disclose(text.toString()) : text);
    this.add({ type: "turn.recorded", turn, ...details, sha256: sha256(content), bytes: content.length });
    this.attach({ path: turnPath(turn), content });
    return turn;
  }

  proposal(opening: Omit<EventOf<"proposal.opened">, "type" | "proposal">, actor: Actor): number {
    const proposal = ++this.counters.proposal;
    const [title, reason] = [this.disclose(opening.title), this.disclose(opening.reason)];
    this.add({ type: "proposal.opened", proposal, ...opening, title, reason, actor });
    return proposal;
  }

  has(type: NewEvent["type"]): boolean {
    return this.events.some((event) => event.type === type);
  }

  nextSeq(): string {
    return padded(++this.counters.edge);
  }

  get findingsRaised(): number {
    return this.events.filter(({ type }) => type === "finding.raised").length;
  }

  /** Reopens a finding that was taken to be fixed. Does nothing when it is open, put off or expected. */
  finding(finding: Omit<EventOf<"finding.raised">, "type">, actor: Actor): void {
    const key = findingKey(finding);
    const drafted = this.events.some((event) => event.type === "finding.raised" && findingKey(event) === key);
    if (!drafted && isNews(this.state.findings.get(key)))
      this.add({ type: "finding.raised", ...finding, actor });
  }

  /** As `finding`, but shown under the reply to `turn`. So is an open finding that no reply has shown yet. */
  findingUnder(
    turn: string | undefined,
    finding: Omit<EventOf<"finding.raised">, "type" | "turn">,
    actor: Actor,
  ): void {
    const known = this.state.findings.get(findingKey(finding));
    if (turn && known?.status === "open" && !known.turn)
      this.add({ type: "finding.raised", ...finding, turn, actor });
    else this.finding({ ...finding, turn }, actor);
  }

  /** Null when there is nothing to record. */
  finish(heading: Heading): Draft | null {
    return this.isEmpty ? null : { ...heading, events: this.events, files: this.files };
  }
}
