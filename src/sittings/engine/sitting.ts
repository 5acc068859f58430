import { z } from "zod";
import type { Failure } from "../../agents/calling/caller.ts";
import type { Part } from "../../agents/calling/cast.ts";
import type { Piece, Section } from "../../agents/calling/context.ts";
import { ask, type Desk } from "../../agents/calling/task.ts";
import { Reading } from "../../agents/reading.ts";
import { Sources } from "../../agents/sources.ts";
import { parsePointer } from "../../core/pointer.ts";
import { OFFLINE } from "../../library/governance/binding.ts";
import type { Sight } from "../../library/governance/roles.ts";
import { Seat as TemplateSeat } from "../../library/governance/template.ts";
import type { LibraryView } from "../../library/view.ts";
import type { CallManifest } from "../../record/call-manifest.ts";
import type { Json, Sitter } from "../../record/events/sittings.ts";
import { BACKGROUND_STEP, type SittingRow, type Step, stepKey } from "../../record/tables/sittings.ts";
import { memoryShownTo } from "../voices/memory.ts";
import { backgroundOf, materialOf, passagesOn, promptOf } from "./briefing.ts";
import { chance } from "./chance.ts";
import { NEEDS_A_MODEL, titleOf } from "./convene.ts";
import { Interruption } from "./interruption.ts";
import type { Minute, MinuteBook } from "./minute-book.ts";
import { Page } from "./page.ts";
import { type Heard, isPresent, type Said } from "./said.ts";
import { roleOf, type Seat } from "./seat.ts";

const CODEC = "sitting/v1";
const MOST_RETURNS = 2;
const Pointers = z.array(z.string());

/** One thing that a seat is asked. */
export interface Question<Answer> {
  /** Its task, which is prompts/sittings/<prompt>.md. */
  prompt: string;
  shape: z.ZodType<Answer>;
  /** What it reads after the raw material, such as what others said. */
  material?: Piece[];
  /** It is shown neither the raw material nor the holdings. */
  bare?: true;
  /** What to look up in the holdings for it: the topic, unless this gives other words, the passages, or `false`. */
  holdings?: string | string[] | false;
  /** Why an answer must be sent back, in words for the model; null when it stands. */
  check?(answer: Answer): string | null;
  /** Its words, to be recorded as a speech. Only these can be quoted, or cite the holdings. */
  say?(answer: Answer): string;
  temperature?: number;
}

/** What a sitting needs of whoever runs it. */
export interface Hall {
  desk: Desk;
  book: MinuteBook;
  sees: Sight[];
  /** Looks for `/adjourn`. Throws an `Interruption` when no more calls may be made. */
  mayGoOn(): Promise<void>;
  isStopping(): boolean;
  progress(message: string): void;
  manifest(hash: string): Promise<CallManifest | null>;
}

/** Seats, calls, waits and records. Each step has a name, and one that the record holds is not taken again. */
export class Sitting {
  readonly view: LibraryView;
  readonly opening: SittingRow;
  /** The voices that have spoken, and will add to their memories. */
  readonly voices = new Map<string, Seat>();
  private readonly hall: Hall;
  private readonly underWay = new Map<string, Promise<Step>>();
  private readonly calling = new Set<Promise<unknown>>();

  constructor(hall: Hall, opening: SittingRow) {
    this.hall = hall;
    this.view = hall.desk.view;
    this.opening = opening;
  }

  get search(): Desk["search"] {
    return this.hall.desk.search;
  }

  /** On one line; empty for a sitting that has none. */
  get topic(): string {
    return this.opening.topic ? Reading.at(this.view, this.opening.topic).text() : "";
  }

  /** A seat that fails is absent, for good. Calls that are awaited together run side by side. */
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
  async once<Value>(step: string, shape: z.ZodType<Value>, read: () => Value): Promise<Value> {
    const { value } = await this.take(step, () =>
      this.hall.book.write({ step: { step, value: asJson(read()) } }),
    );
    return shape.parse(value);
  }

  /** Seeded, so a resumed sitting draws what it drew before. Each purpose has its own run of numbers. */
  chance(purpose: string): () => number {
    return chance(this.opening.seed, purpose);
  }

  bindingOf(seat: Seat): string {
    return this.hall.desk.cast.bindingFor(seat.model);
  }

  /** What a recorded call was shown. Null when its manifest is missing or has been changed. */
  manifest(hash: string): Promise<CallManifest | null> {
    return this.hall.manifest(hash);
  }

  maySee(sight: Sight): boolean {
    return this.hall.sees.includes(sight);
  }

  /** The latest sittings of this form that ran to their end, oldest first. */
  earlier(most: number): SittingRow[] {
    const { form, number } = this.opening;
    const all = this.view.state.sittings.all.where("form", form);
    return all.filter((other) => other.number < number && other.status === "complete").slice(-most);
  }

  /** A page that begins with the sitting's title and her question. */
  page(): Page {
    const page = new Page(this.view).frame(`## ${titleOf(this.opening)}`);
    return this.opening.topic ? page.topic(this.opening.topic) : page;
  }

  /** Every speech and absence so far, in the order of the record. */
  proceedings(): Heard[] {
    return this.view.state.sittings.steps
      .where("sitting", this.opening.number)
      .flatMap((step) => (step.speech || step.absent ? this.heardIn(step, z.unknown()) : []));
  }

  /** Waits for the seats that are still speaking, so that nothing that was paid for is lost. */
  async quiet(): Promise<void> {
    while (this.underWay.size > 0) await Promise.allSettled(this.underWay.values());
  }

  private async hear<Answer>(
    step: string,
    seat: Seat,
    question: Question<Answer>,
    needed: boolean,
  ): Promise<Heard<Answer>> {
    const taken = await this.take(step, () => this.callOn(step, seat, question, needed));
    if (taken.speech) this.hall.desk.caller.exchange.add(taken.speech);
    if (seat.remembers && !taken.absent) this.voices.set(seat.id, seat);
    return this.heardIn(taken, question.shape);
  }

  private take(step: string, work: () => Promise<void>): Promise<Step> {
    const recorded = (): Step | null =>
      this.view.state.sittings.steps.get(stepKey(this.opening.number, step));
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
    const text = speech ? this.view.state.texts.text(`turn:${speech}`) : "";
    return { seat, answer: answer.data, manifest, speech: speech ?? null, text };
  }

  private async callOn<Answer>(
    step: string,
    seat: Seat,
    question: Question<Answer>,
    needed: boolean,
  ): Promise<void> {
    const { desk, book } = this.hall;
    const sitter: Sitter = { tier: seat.tier, id: seat.id, name: seat.name, binding: this.bindingOf(seat) };
    if (sitter.binding === OFFLINE)
      throw new Interruption("suspended", { cause: OFFLINE, message: NEEDS_A_MODEL });
    const sources = new Sources(this.view);
    const material = await this.materialFor(step, seat, question, sources);
    const write = (taken: Omit<Step, "sitting" | "step">, speech?: Minute["speech"]): Promise<void> =>
      book.write({ calls: desk.caller.take(), step: { step, seat: sitter, ...taken }, speech });
    const miss = async ({ cause, message }: Failure): Promise<void> => {
      const stops = this.hall.isStopping() ? "stopped" : (needed || cause === "over-budget") && "suspended";
      if (!stops) return write({ value: null, absent: { cause, message } });
      await book.write({ calls: desk.caller.take() });
      throw new Interruption(stops, { cause, message: `${seat.name} gave no answer. ${message}` });
    };

    for (;;) {
      const returns =
        this.view.state.sittings.returns.get(stepKey(this.opening.number, step))?.attempts ?? [];
      if (returns.length > MOST_RETURNS)
        return miss({
          cause: "invalid",
          message: `Its answer was sent back ${MOST_RETURNS} times, and was still out of form.`,
        });
      await this.hall.mayGoOn();
      this.hall.progress(`Waiting for ${seat.name}`);
      const result = await this.call(seat, sitter, question, material, returns.at(-1));
      if ("cause" in result && result.cause !== "invalid") return miss(result);
      if ("cause" in result) {
        await write({ value: null, returned: "It was not the JSON object that was asked for." });
        continue;
      }
      const { answer, manifest } = result;
      const returned = question.check?.(answer) ?? undefined;
      const text = returned === undefined ? Buffer.from(question.say?.(answer).trim() ?? "").toString() : "";
      const citations = sources.resolve(text, this.topic);
      const speech = {
        text,
        answer: { binding: sitter.binding, citations, recalled: [], framing: [], truncated: false },
      };
      await write({ value: asJson(answer), manifest, returned }, text ? speech : undefined);
      if (returned === undefined) return;
    }
  }

  /** Seats that speak side by side each hold room in the budget, so one that finds none waits for them. */
  private async call<Answer>(
    seat: Seat,
    sitter: Sitter,
    question: Question<Answer>,
    material: Piece[],
    returned: Step | undefined,
  ): Promise<{ answer: Answer; manifest?: string } | Failure> {
    const earlier: Section[] = returned?.value
      ? [
          { kind: "user", pieces: material },
          { kind: "assistant", pieces: [JSON.stringify(returned.value)] },
        ]
      : [];
    const again = returned
      ? [`Your answer is sent back. ${returned.returned} Give the whole of it again, mended.`]
      : [];
    const task = {
      part: this.partOf(sitter, question),
      prompt: promptOf(this.view, seat, question.prompt),
      codec: CODEC,
      earlier,
      material: [...(earlier.length > 0 ? [] : material), ...again],
      shape: question.shape,
    };
    for (;;) {
      const others = [...this.calling];
      const calling = ask(this.hall.desk, task);
      this.calling.add(calling);
      const result = await calling.finally(() => this.calling.delete(calling));
      if (!("cause" in result) || result.cause !== "over-budget" || others.length === 0) return result;
      await Promise.allSettled(others);
      await this.hall.mayGoOn();
    }
  }

  private partOf(sitter: Sitter, { temperature }: Pick<Question<unknown>, "temperature">): Part {
    const { sees } = this.hall;
    const contract = { for: sitter.name, sees, answers: "prose" as const, may: [] };
    const seat = TemplateSeat.parse({ model: sitter.binding, temperature });
    return { role: roleOf(sitter), contract, binding: sitter.binding, seat, sees };
  }

  private async materialFor<Answer>(
    step: string,
    seat: Seat,
    question: Question<Answer>,
    sources: Sources,
  ): Promise<Piece[]> {
    const { desk } = this.hall;
    const { topic, number } = this.opening;
    const { bare, holdings = bare ? false : this.topic, material = [] } = question;
    const lookUp = (): string[] | Promise<string[]> => {
      if (!holdings || !this.maySee("holdings")) return [];
      if (Array.isArray(holdings)) return holdings;
      return this.once(holdings === this.topic ? "holdings" : `holdings for ${step}`, Pointers, () =>
        passagesOn(desk, holdings),
      );
    };
    const [passages, background] = await Promise.all([
      lookUp(),
      bare || !this.maySee("transcript")
        ? []
        : this.once(BACKGROUND_STEP, Pointers, () => backgroundOf(desk, this.opening)),
    ]);
    if (topic) desk.caller.exchange.add(parsePointer(topic).id);
    const held = passages.filter((pointer) => this.view.main.source(parsePointer(pointer).id));
    const shown =
      held.length > 0
        ? held.flatMap((pointer) => sources.show(pointer))
        : ["Nothing there was found to bear on this.\n\n"];
    return [
      ...(seat.remembers ? memoryShownTo(this.view, seat.id, number, this.bindingOf(seat)) : []),
      ...(holdings && this.maySee("holdings") ? ["# From the holdings\n\n", ...shown] : []),
      ...(bare ? [] : materialOf(this.view, topic, background)),
      ...material,
    ];
  }
}

function asJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value ?? null)) as Json;
}
