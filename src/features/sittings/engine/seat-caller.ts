import { z } from "zod";
import { parsePointer } from "../../../base/core/pointer.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece, Section } from "../../../kernel/agents/calling/context.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { Sources } from "../../../kernel/agents/sources.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Sight } from "../../../kernel/library/governance/roles.ts";
import { Seat as TemplateSeat } from "../../../kernel/library/governance/template.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { CallManifest } from "../../../kernel/record/call-manifest.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";
import { memoryShownTo } from "../voices/memory.ts";
import { backgroundOf, materialOf, passagesOn, promptOf } from "./briefing.ts";
import { decisionsShown } from "./decisions.ts";
import { Interruption, isOutage } from "./interruption.ts";
import { BACKGROUND_STEP, type SittingRow, SittingTables, type Step, stepKey } from "./record.ts";
import { roleOf, type Seat } from "./said.ts";
import { asJson, type StepRecord, type StepRecorder } from "./step-recorder.ts";
import { NEEDS_A_MODEL } from "./wording.ts";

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
  /** The passages of the holdings to show it, or `false` for none. Without this, the topic is looked up. */
  holdings?: string[] | false;
  /** Why an answer must be sent back, in words for the model; null when it stands. */
  check?(answer: Answer): string | null;
  /** Finds what is unsound in an answer. That is sent back too, but on the last try `mended` stands in its place. */
  vet?(answer: Answer, cite: (text: string) => Citation[]): { mended: Answer; fault: string | null };
  /** Its words, to be recorded as a speech. Only these can be quoted, or cite the holdings. */
  say?(answer: Answer): string;
  temperature?: number;
}

/** Calls a seat's model: gathers what it is shown, sends back an answer that is out of form, and records each attempt. */
export class SeatCaller {
  private readonly host: Host;
  private readonly sitting: SittingSoFar;
  private readonly calling = new Set<Promise<unknown>>();

  constructor(host: Host, sitting: SittingSoFar) {
    this.host = host;
    this.sitting = sitting;
  }

  async callOn<Answer>(step: string, seat: Seat, question: Question<Answer>, needed: boolean): Promise<void> {
    const { agents, recorder, sees } = this.host;
    const { view, opening } = this.sitting;
    const binding = this.sitting.bindingOf(seat);
    if (binding === OFFLINE) throw new Interruption("suspended", { cause: OFFLINE, message: NEEDS_A_MODEL });
    const recorded = { tier: seat.tier, id: seat.id, name: seat.name, binding };
    const contract = { for: seat.name, sees, answers: "prose" as const, may: [] };
    const settings = TemplateSeat.parse({ model: binding, temperature: question.temperature });
    const part: Part = { role: roleOf(seat), contract, binding, standIns: [], seat: settings, sees };
    const sources = new Sources(view);
    const material = await this.materialFor(seat, part, question, sources);
    const write = (taken: Omit<Step, "sitting" | "step">, speech?: StepRecord["speech"]): Promise<void> =>
      recorder.write({ calls: agents.caller.take(), step: { step, seat: recorded, ...taken }, speech });
    const miss = async ({ cause, message }: Failure): Promise<void> => {
      const suspends = needed || cause === "over-budget" || isOutage({ cause });
      const stops = this.host.isStopping() ? "stopped" : suspends && "suspended";
      if (!stops) return write({ value: null, absent: { cause, message } });
      await recorder.write({ calls: agents.caller.take() });
      throw new Interruption(stops, { cause, message: `${seat.name} gave no answer. ${message}` });
    };

    for (;;) {
      const returns = view.state.of(SittingTables).returns.get(stepKey(opening.number, step))?.attempts ?? [];
      if (returns.length > MOST_RETURNS)
        return miss({
          cause: "invalid",
          message: `Its answer was sent back ${MOST_RETURNS} times, and was still out of form.`,
        });
      await this.host.mayGoOn();
      this.host.progress(`Waiting for ${seat.name}`);
      const result = await this.call(seat, part, question, material, returns.at(-1));
      if ("cause" in result && result.cause !== "invalid") return miss(result);
      if ("cause" in result) {
        await write({ value: null, returned: "It was not the JSON object that was asked for." });
        continue;
      }
      const { manifest } = result;
      const vetted = question.vet?.(result.answer, (words) => sources.resolve(words, this.sitting.topic));
      const mended = returns.length === MOST_RETURNS ? vetted?.mended : undefined;
      const answer = mended ?? result.answer;
      const returned = question.check?.(result.answer) ?? (mended ? null : vetted?.fault) ?? undefined;
      const text = returned === undefined ? Buffer.from(question.say?.(answer).trim() ?? "").toString() : "";
      const citations = sources.resolve(text, this.sitting.topic);
      const details = { binding, citations, recalled: [], framing: [], truncated: false };
      await write(
        { value: asJson(answer), manifest, returned },
        text ? { text, answer: details } : undefined,
      );
      if (returned === undefined) return;
    }
  }

  /** Calls that run at once each reserve part of the budget, so one that finds no room waits for the others and tries again. */
  private async call<Answer>(
    seat: Seat,
    part: Part,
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
      part,
      prompt: promptOf(this.sitting.view, seat, question.prompt),
      codec: CODEC,
      earlier,
      material: [...(earlier.length > 0 ? [] : material), ...again],
      shape: question.shape,
    };
    for (;;) {
      const others = [...this.calling];
      const calling = ask(this.host.agents, task);
      this.calling.add(calling);
      const result = await calling.finally(() => this.calling.delete(calling));
      if (!("cause" in result) || result.cause !== "over-budget" || others.length === 0) return result;
      await Promise.allSettled(others);
      await this.host.mayGoOn();
    }
  }

  private async materialFor<Answer>(
    seat: Seat,
    part: Part,
    question: Question<Answer>,
    sources: Sources,
  ): Promise<Piece[]> {
    const { agents } = this.host;
    const { sitting } = this;
    const { view, opening } = sitting;
    const { bare, holdings, material = [] } = question;
    const showsHoldings = (holdings ?? (!bare && sitting.topic)) && sitting.maySee("holdings");
    const [passages, background] = await Promise.all([
      showsHoldings
        ? holdings || sitting.once("holdings", Pointers, () => passagesOn(agents, sitting.topic))
        : [],
      bare || !sitting.maySee("transcript")
        ? []
        : sitting.once(BACKGROUND_STEP, Pointers, () => backgroundOf(agents, opening)),
    ]);
    if (opening.topic) agents.caller.exchange.add(parsePointer(opening.topic).id);
    const held = passages.filter((pointer) => view.main.source(parsePointer(pointer).id));
    const shown =
      held.length > 0
        ? held.flatMap((pointer) => sources.show(pointer))
        : ["Nothing there was found to bear on this.\n\n"];
    return [
      ...(seat.remembers ? memoryShownTo(view, seat.id, opening.number, part.binding) : []),
      ...(showsHoldings ? ["# From the holdings\n\n", ...shown] : []),
      ...(bare ? [] : await decisionsShown(sitting, sources)),
      ...(bare ? [] : materialOf(agents, part, opening.topic, background)),
      ...material,
    ];
  }
}

/** What a sitting needs of whoever runs it. */
export interface Host {
  agents: AgentContext;
  recorder: StepRecorder;
  sees: Sight[];
  /** Looks for `/adjourn`. Throws an `Interruption` when no more calls may be made. */
  mayGoOn(): Promise<void>;
  isStopping(): boolean;
  progress(message: string): void;
  manifest(hash: string): Promise<CallManifest | null>;
}

/** What calling on a seat needs of its sitting. */
interface SittingSoFar {
  view: LibraryView;
  opening: SittingRow;
  topic: string;
  bindingOf(seat: Seat): string;
  maySee(sight: Sight): boolean;
  once<Value>(step: string, shape: z.ZodType<Value>, read: () => Value): Promise<Value>;
}
