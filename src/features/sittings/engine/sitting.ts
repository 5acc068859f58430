import { z } from "zod";
import { sha256 } from "../../../base/core/hash.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { Sight } from "../../../kernel/library/governance/roles.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { CallManifest } from "../../../kernel/record/call-manifest.ts";
import { citedIn } from "./citations.ts";
import { Interruption } from "./interruption.ts";
import { Page } from "./page.ts";
import { type SittingRow, SittingTables, type Step, stepKey } from "./record.ts";
import { type Heard, isPresent, type Said, type Seat } from "./said.ts";
import { type Host, type Question, SeatCaller } from "./seat-caller.ts";
import { asJson } from "./step-recorder.ts";
import { titleOf } from "./wording.ts";

/** What a form works with. Each step has a name, and one that the record holds is not taken again. */
export class Sitting {
  readonly view: LibraryView;
  readonly search: AgentContext["search"];
  readonly opening: SittingRow;
  /** The voices that have spoken, and will add to their memories. */
  readonly voices = new Map<string, Seat>();
  /** The passages that the scout cited. Every seat after it is shown them, whether or not it hears the scout. */
  readonly scouted: string[] = [];
  private readonly host: Host;
  private readonly underWay = new Map<string, Promise<Step>>();
  private readonly seatCaller: SeatCaller;

  constructor(host: Host, opening: SittingRow) {
    this.host = host;
    this.view = host.agents.view;
    this.search = host.agents.search;
    this.opening = opening;
    this.seatCaller = new SeatCaller(host, this);
  }

  /** Her question, on one line; empty for a sitting that has none. */
  get topic(): string {
    return this.opening.topic ? Reading.at(this.view, this.opening.topic).text() : "";
  }

  /** A seat that gives no usable answer is absent for good, but an outage suspends. Calls that are awaited together run side by side. */
  ask<Answer>(step: string, seat: Seat, question: Question<Answer>): Promise<Heard<Answer>> {
    return this.hear(step, seat, question, false);
  }

  /** For a seat that the sitting cannot do without. If it fails, the sitting is suspended. */
  async insist<Answer>(step: string, seat: Seat, question: Question<Answer>): Promise<Said<Answer>> {
    const heard = await this.hear(step, seat, question, true);
    if (isPresent(heard)) return heard;
    throw new Interruption("suspended", heard.absent);
  }

  /** Reads something that may have changed by the time the sitting resumes, and keeps what it read. */
  async once<Value>(
    step: string,
    shape: z.ZodType<Value>,
    read: () => Value | Promise<Value>,
  ): Promise<Value> {
    const { value } = await this.take(step, async () =>
      this.host.recorder.write({ step: { step, value: asJson(await read()) } }),
    );
    return shape.parse(value);
  }

  /** Seeded, so a resumed sitting draws what it drew before. Each purpose has its own run of numbers. */
  chance(purpose: string): () => number {
    return chance(this.opening.seed, purpose);
  }

  bindingOf(seat: Seat): string {
    return this.host.agents.cast.bindingFor(seat.model);
  }

  /** What a recorded call was shown. Null when its manifest is missing or has been changed. */
  manifest(hash: string): Promise<CallManifest | null> {
    return this.host.manifest(hash);
  }

  maySee(sight: Sight): boolean {
    return this.host.sees.includes(sight);
  }

  /** A page that begins with the sitting's title and her question. */
  page(): Page {
    const page = new Page(this.view).frame(`## ${titleOf(this.opening)}`);
    return this.opening.topic ? page.topic(this.opening.topic) : page;
  }

  /** Every speech and absence so far, in the order of the record. */
  proceedings(): Heard[] {
    return this.view.state
      .of(SittingTables)
      .steps.where("sitting", this.opening.number)
      .flatMap((step) => (step.speech || step.absent ? this.heardIn(step, z.unknown()) : []));
  }

  /** Waits for the seats that are still speaking, so that nothing that was paid for is lost. */
  async waitForSteps(): Promise<void> {
    while (this.underWay.size > 0) await Promise.allSettled(this.underWay.values());
  }

  private async hear<Answer>(
    step: string,
    seat: Seat,
    question: Question<Answer>,
    needed: boolean,
  ): Promise<Heard<Answer>> {
    const taken = await this.take(step, () => this.seatCaller.callOn(step, seat, question, needed));
    if (taken.speech) this.host.agents.caller.exchange.add(taken.speech);
    if (taken.speech && question.scouts) this.scouted.push(...citedIn(this.view, taken.speech));
    if (seat.remembers && !taken.absent) this.voices.set(seat.id, seat);
    return this.heardIn(taken, question.shape);
  }

  private take(step: string, work: () => Promise<void>): Promise<Step> {
    const recorded = (): Step | null =>
      this.view.state.of(SittingTables).steps.get(stepKey(this.opening.number, step));
    const known = recorded() ?? this.underWay.get(step);
    if (known) return Promise.resolve(known);
    const taking = work()
      .then(() => recorded() ?? Promise.reject(new Interruption("stopped")))
      .finally(() => this.underWay.delete(step));
    this.underWay.set(step, taking);
    return taking;
  }

  private heardIn<Answer>(
    { seat, absent, value, manifest = "", speech }: Step,
    shape: z.ZodType<Answer>,
  ): Heard<Answer> {
    if (!seat) throw new Error("This step was no seat's.");
    if (absent) return { seat, absent };
    const answer = shape.safeParse(value);
    if (!answer.success) {
      const message = "The cast has changed since this sitting began, so it cannot go on as it stands.";
      throw new Interruption("suspended", { cause: "bad-governance", message });
    }
    const text = speech ? textFor("agent", this.view, `turn:${speech}`) : "";
    return { seat, answer: answer.data, manifest, speech: speech ?? null, text };
  }
}

/** Numbers from 0 up to 1. The same seed and purpose give the same run of them, in any language that has SHA-256. */
export function chance(seed: string, purpose: string): () => number {
  let draws = 0;
  return () => Number.parseInt(sha256(`${seed} ${purpose} ${draws++}`).slice(0, 12), 16) / 2 ** 48;
}
