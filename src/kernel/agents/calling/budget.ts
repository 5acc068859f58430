import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Machine, timestamp } from "../../../base/core/machine.ts";
import { costOf } from "../../library/governance/money.ts";
import type { BudgetEvent, Ledger, LibraryView } from "../../library/view.ts";
import type { Reservation, Tokens } from "../../record/events/agents.ts";
import { sittingSpendKey } from "../../record/state.ts";
import { type Allowance, advance, roomUnderCaps, type Share, tightest, tokenCap } from "./caps.ts";

/** How long the calls between two appends may take together. It is shorter than a claim. */
export const STAGE_MS = 10 * 60_000;
const RESERVATION_MS = STAGE_MS + 5 * 60_000;
/** Reservations that stand unchanged for this long may be a dead runner's, and are waited for no longer. */
const LONGEST_WAIT_MS = 2 * 60_000;
const LONGEST_PAUSE_MS = 3000;

const HELD_BY_OTHERS =
  "Other work that is under way has reserved what is left of the budget, so the model was not called. Try again in a few minutes.";

export interface BudgetOptions {
  view: LibraryView;
  machine: Machine;
  ledger: Ledger;
  payer: string;
  turn?: string | undefined;
  /** A sitting has its own budget, and waits for a slow model as long as that takes. */
  sitting?: number | undefined;
  /** The claim under which the calls are made, if there is one. */
  claim?: Reservation["claim"];
}

/** The most that a call can use while it is under way, and afterwards what it did use. */
export interface Charge extends Tokens {
  binding: string;
}

/** A call is worth making only with room for `least` tokens of output, and wants room for `output`. */
interface Need extends Charge {
  least: number;
}

/** The charge that was reserved for a call, or why none could be. */
type Reserved = Charge | { refusal: string };

/**
 * What one turn, sitting or command may still spend. No call is made until the most that it can cost is reserved on
 * the record, so any number of processes together stay under the caps.
 */
export class Budget {
  private readonly options: BudgetOptions;
  private readonly holder: string;
  private spent: number;
  private unrecorded: Charge[] = [];
  private readonly underWay = new Set<Charge>();
  /** The charges that count against the present reservation. */
  private drawn: Charge[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(options: BudgetOptions) {
    const { view, ledger, sitting, turn: id = "" } = options;
    const turn = view.state.turns.get(id);
    this.options = options;
    this.spent = (sitting ? view.state.spend.get(sittingSpendKey(sitting)) : turn)?.tokens ?? 0;
    // What was reserved with a turn's claim is used only by its first calls: later ones cannot tell how much is left.
    this.holder = ledger.holder(turn && !turn.calls ? id : randomUUID().slice(0, 8));
  }

  /** What the tightest budget leaves for a request whose prompt is `input` tokens long. */
  room(binding: string, input: number, others: Share[] = []): Allowance {
    const { view, machine, payer } = this.options;
    const besides = [this.shareOf([...this.unrecorded, ...this.underWay]), ...others];
    const spending = { payer, time: timestamp(machine.now()), besides };
    return tightest(this.own(), roomUnderCaps(view, spending, binding, input));
  }

  /** What is left of this turn's or sitting's own budget. */
  own(): Allowance {
    const { view, sitting } = this.options;
    return tokenCap(view, sitting ? "sitting" : "turn", this.spent + this.shareOf([...this.underWay]).tokens);
  }

  /** Waits while other work holds the room that the call needs. Pass the charge to `settle` when the call has ended. */
  reserve(need: Need, signal: AbortSignal): Promise<Reserved> {
    const outcome = this.queue.then(() => this.waitForRoom(need, signal));
    this.queue = outcome.catch(() => undefined);
    return outcome;
  }

  settle(charge: Charge, used: Tokens): void {
    this.underWay.delete(charge);
    this.unrecorded.push(Object.assign(charge, { cacheWritten: 0 }, used));
    this.spent += used.input + used.output;
  }

  /** The calls so far are going on the record. Returns what must go with them. */
  recorded(): BudgetEvent[] {
    this.unrecorded = [];
    return this.options.claim || !this.reservation()
      ? []
      : [{ type: "budget.released", holder: this.holder }];
  }

  private async waitForRoom(need: Need, signal: AbortSignal): Promise<Reserved> {
    const { ledger, machine } = this.options;
    const fitted = this.fit(need, []);
    if ("refusal" in fitted) return fitted;
    if (this.covers(fitted)) return this.begin(fitted);
    let unchanged = { others: [] as Reservation[], since: performance.now() };
    for (let pause = 50; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const others = this.others(timestamp(machine.now()));
      if (!isDeepStrictEqual(others, unchanged.others)) unchanged = { others, since: performance.now() };
      const mayWait = performance.now() - unchanged.since < LONGEST_WAIT_MS;
      const pending = [...this.unrecorded, ...this.underWay];
      const outcome = await ledger.append((time) => this.decide(need, pending, mayWait, time));
      if (outcome && "refusal" in outcome) return outcome;
      this.drawn = pending;
      if (outcome) return this.begin(outcome);
      await sleep(pause * (0.5 + Math.random()), undefined, { signal }).catch(() => undefined);
      await ledger.refresh();
    }
    return { refusal: HELD_BY_OTHERS };
  }

  /** A null result means: wait. Whoever waits keeps only what is spent, so two never wait for each other. */
  private decide(
    need: Need,
    pending: Charge[],
    mayWait: boolean,
    time: string,
  ): { event: BudgetEvent | null; result: Reserved | null } {
    const { view, payer, claim } = this.options;
    const { holder } = this;
    const others = this.others(time);
    const spentByOthers = others.filter(({ spent }) => spent);
    const [eventually, now] = [this.fit(need, spentByOthers), this.fit(need, others)];
    if ("refusal" in eventually) return { event: null, result: eventually };
    const reserved = { type: "budget.reserved", holder, until: expiry(time), claim } as const;
    if (!("refusal" in now) && (now.output === eventually.output || !mayWait)) {
      const needed = this.shareOf([...pending, now]);
      const ahead = advance(view, { payer, time, besides: [...others, needed] });
      const share = { payer, tokens: needed.tokens + ahead.tokens, cost: needed.cost + ahead.cost };
      return { event: { ...reserved, ...share }, result: now };
    }
    // A sitting tries again when its other seats have spoken.
    if (!mayWait || this.underWay.size > 0) return { event: null, result: { refusal: HELD_BY_OTHERS } };
    const own = this.reservation();
    const event = own && !own.spent ? { ...reserved, ...this.shareOf(pending), spent: true as const } : null;
    return { event, result: null };
  }

  private fit({ least, ...charge }: Need, others: Share[]): Reserved {
    const { tokens, refusal } = this.room(charge.binding, charge.input, others);
    const output = Math.min(charge.output, tokens - charge.input);
    return output < least ? { refusal } : { ...charge, output };
  }

  private covers(charge: Charge): boolean {
    const own = this.reservation();
    const { tokens, cost } = this.shareOf([...this.drawn, charge]);
    if (!own || own.spent || tokens > own.tokens || cost > own.cost) return false;
    return Date.parse(own.until) - this.options.machine.now().getTime() > STAGE_MS;
  }

  private begin(charge: Charge): Charge {
    this.underWay.add(charge);
    this.drawn.push(charge);
    return charge;
  }

  private reservation(): Reservation | undefined {
    const { ledger, machine, payer } = this.options;
    return ledger
      .inForce(timestamp(machine.now()))
      .find((one) => one.holder === this.holder && one.payer === payer);
  }

  private others(time: string): Reservation[] {
    return this.options.ledger.inForce(time).filter(({ holder }) => holder !== this.holder);
  }

  private shareOf(charges: Charge[]): Share {
    const { money } = this.options.view.main.rules.settings();
    const tokens = charges.reduce((sum, { input, output }) => sum + input + output, 0);
    return { payer: this.options.payer, tokens, cost: money ? costOf(money, charges) : 0 };
  }
}

/** When a reservation that is made at `time` lapses. */
export function expiry(time: string): string {
  return timestamp(new Date(Date.parse(time) + RESERVATION_MS));
}
