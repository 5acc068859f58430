import type { z } from "zod";
import { estimateTokens } from "../../../kernel/agents/calling/caps.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import { type Piece, type Section, textOf } from "../../../kernel/agents/calling/context.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask, type Task } from "../../../kernel/agents/calling/task.ts";
import type { Tool } from "../../../kernel/agents/calling/tool.ts";
import { Sources } from "../../../kernel/agents/sources.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Sight } from "../../../kernel/library/governance/roles.ts";
import { Seat as TemplateSeat } from "../../../kernel/library/governance/template.ts";
import type { CallManifest } from "../../../kernel/record/call-manifest.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";
import { promptOf } from "./briefing.ts";
import { passagesIn } from "./citations.ts";
import { Interruption, isOutage } from "./interruption.ts";
import { ReadingBudget } from "./reading-budget.ts";
import { SittingTables, type Step, stepKey } from "./record.ts";
import { roleOf, type Seat } from "./said.ts";
import { materialFor, type Showing, type SittingSoFar } from "./seat-material.ts";
import { type Answered, askWithTools, type ReadingDesk } from "./seat-reading.ts";
import { asJson, type StepRecord, type StepRecorder } from "./step-recorder.ts";
import { NEEDS_A_MODEL } from "./wording.ts";

const CODEC = "sitting/v1";
const MOST_RETURNS = 2;

/** One thing that a seat is asked. */
export interface Question<Answer> extends Showing {
  /** Its task, which is prompts/sittings/<prompt>.md. */
  prompt: string;
  shape: z.ZodType<Answer>;
  /** It reads for the others: it has a larger budget, and each later seat is shown the passages that it cites. */
  scouts?: boolean;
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
  private readonly budget: ReadingBudget;
  private readonly calling = new Set<Promise<unknown>>();

  constructor(host: Host, sitting: SittingSoFar) {
    this.host = host;
    this.sitting = sitting;
    this.budget = new ReadingBudget(host.agents, sitting.opening);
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
    const clerical = question.clerical || !question.say;
    const material = await materialFor(
      agents,
      this.sitting,
      { seat, part, sources },
      { ...question, clerical },
    );
    const reads = !clerical && !question.bare && question.holdings !== false && sees.includes("holdings");
    /** The passages that it found for an answer which was sent back. Null until it has answered in this run. */
    let found: Piece[] | null = null;
    const write = (taken: Omit<Step, "sitting" | "step">, speech?: StepRecord["speech"]): Promise<void> =>
      recorder.write({ calls: agents.caller.take(), step: { step, seat: recorded, ...taken }, speech });
    const miss = async (failure: Failure): Promise<void> => {
      const { cause, message } = failure;
      const suspends = needed || cause === "over-budget" || isOutage(failure);
      const stops = this.host.isStopping() ? "stopped" : suspends && "suspended";
      if (!stops) return write({ value: null, absent: { cause, message } });
      await recorder.write({ calls: agents.caller.take() });
      throw new Interruption(stops, { ...failure, message: `${seat.name} gave no answer. ${message}` });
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
      const task: Task<Answer> = this.taskFor(seat, part, question, material, returns.at(-1), found);
      const { result, read } = reads
        ? await this.callWithTools(task, sources, question.scouts ?? false)
        : { result: await this.inTurn(() => ask(agents, task)), read: undefined };
      if ("cause" in result && result.cause !== "invalid") return miss(result);
      if ("cause" in result) {
        await write({ value: null, read, returned: "It was not the JSON object that was asked for." });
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
        { value: asJson(answer), manifest, read, returned },
        text ? { text, answer: details } : undefined,
      );
      if (returned === undefined) return;
      const cited: string[] =
        read || found?.length ? passagesIn(view, sources.resolve(JSON.stringify(answer), "")) : [];
      found = [...new Set(cited)].flatMap((pointer) => sources.show(pointer));
    }
  }

  private taskFor<Answer>(
    seat: Seat,
    part: Part,
    { prompt, scouts, shape }: Question<Answer>,
    material: Piece[],
    returned: Step | undefined,
    found: Piece[] | null,
  ): Task<Answer> {
    // After a resume, the labels of what it read for its last answer stand for nothing, so it begins afresh.
    const isMended = returned?.value && (found || !returned.read);
    const read = found?.length ? ["# What you read and cited\n\n", ...found] : [];
    const earlier: Section[] = isMended
      ? [
          { kind: "user", pieces: [...material, ...read] },
          { kind: "assistant", pieces: [JSON.stringify(returned.value)] },
        ]
      : [];
    const again = returned
      ? [`Your answer is sent back. ${returned.returned} Give the whole of it again, mended.`]
      : [];
    return {
      part,
      prompt: promptOf(this.sitting.view, seat, prompt, scouts),
      codec: CODEC,
      earlier,
      material: [...(isMended ? [] : material), ...again],
      shape,
    };
  }

  private async callWithTools<Answer>(
    task: Task<Answer>,
    sources: Sources,
    scouts: boolean,
  ): Promise<{ result: Answered<Answer>; read: number | undefined }> {
    const { agents, tools, recorder } = this.host;
    const pieces = [...(task.earlier ?? []).flatMap((section) => section.pieces), ...task.material];
    const grant = this.budget.grant(
      task.part,
      estimateTokens([{ text: pieces.map(textOf).join("") }]),
      scouts,
    );
    const between: ReadingDesk["between"] = async (run) => {
      await recorder.write({ calls: agents.caller.take() });
      await this.host.mayGoOn();
      return recorder.enqueue(run);
    };
    const inTurn = this.inTurn.bind(this);
    const result = await askWithTools({ agents, tools, sources, grant, between, inTurn }, task).finally(() =>
      this.budget.release(grant),
    );
    return { result, read: grant.used || undefined };
  }

  /** Calls that run at once each reserve part of the budget, so one that finds no room waits for the others and tries again. */
  private async inTurn<Result extends object>(
    call: () => Promise<Result | Failure>,
  ): Promise<Result | Failure> {
    for (;;) {
      const others = [...this.calling];
      const calling = call();
      this.calling.add(calling);
      const result = await calling.finally(() => this.calling.delete(calling));
      if (!("cause" in result) || result.cause !== "over-budget" || others.length === 0) return result;
      await Promise.allSettled(others);
      await this.host.mayGoOn();
    }
  }
}

/** What a sitting needs of whoever runs it. */
export interface Host {
  agents: AgentContext;
  /** All that the performer has. A seat is offered those that read the holdings. */
  tools: Tool[];
  recorder: StepRecorder;
  sees: Sight[];
  /** Looks for `/adjourn`. Throws an `Interruption` when no more calls may be made. */
  mayGoOn(): Promise<void>;
  isStopping(): boolean;
  progress(message: string): void;
  manifest(hash: string): Promise<CallManifest | null>;
}
