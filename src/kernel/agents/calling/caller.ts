import { agent, CARREL } from "../../../base/core/actor.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { type Capacity, capacityOf } from "../../../base/providers/capacity.ts";
import { connect } from "../../../base/providers/connect.ts";
import { embed } from "../../../base/providers/embed.ts";
import type { Completion } from "../../../base/providers/provider.ts";
import type { PaidCall } from "../../library/call-notes.ts";
import { describeBinding, splitModel } from "../../library/governance/binding.ts";
import { dearestPrompt } from "../../library/governance/money.ts";
import { requestHash } from "../../record/call-manifest.ts";
import type { EventOf, NewEvent } from "../../record/event.ts";
import type { Tokens } from "../../record/events/agents.ts";
import { Budget, type BudgetOptions, STAGE_MS } from "./budget.ts";
import { estimateTokens, LEAST_OUTPUT_TOKENS, tokensUsed } from "./caps.ts";
import type { Part } from "./cast.ts";
import { requestFrom, sealContext } from "./context.ts";
import { type Failure, OUT_OF_TIME, type Shortfall, STOPPED, tooLongFor } from "./failure.ts";
import { asRecorded, type Call } from "./manifest.ts";
import { type CallRecords, type MadeCall, outOfSight, type Request } from "./request.ts";
import { handOver, payOnce } from "./unrecorded.ts";

export interface CallerOptions extends BudgetOptions {
  /** Breaks off the call under way, and makes no more. */
  signal?: AbortSignal | undefined;
}

export const OVERREACH = "overreach";
const ACT_CHARACTERS = 200;

const BLANK = {
  text: "",
  toolCalls: [],
  carry: "",
  usage: null,
  model: null,
  sent: {},
  raw: null,
  problem: null,
};
/** What is known of a call whose process was killed. */
const KILLED: Completion = {
  ...BLANK,
  outcome: "failed",
  problem:
    "Carrel was killed during this call. Its tokens are an estimate, and its settings and response were not kept.",
};
/** The note of a call runs this far ahead of what has been written, so that it is seldom corrected. */
const NOTED_AHEAD = 1.25;

/** The one way to a model. It holds each role to what it may see and each turn to its budget, and writes the manifest. */
export class Caller {
  /** The turns that are the exchange at hand. Any other turn is transcript. */
  readonly exchange = new Set<string>();
  /** The conversation that calls are counted under, when they serve no one turn. */
  conversation: string | undefined;
  readonly budget: Budget;
  /** What she should be told of how the calls went. For a turn, they also go on the record. */
  readonly notes = new Set<string>();
  /** Each role and model that has declined, and is not asked again. */
  private readonly declined = new Set<string>();
  private readonly options: CallerOptions;
  private records: CallRecords = { events: [], files: [] };
  /** The requests whose calls are in `records`. */
  private readonly answered: string[] = [];
  private deadline: AbortSignal | null = null;

  constructor(options: CallerOptions) {
    this.options = options;
    if (options.turn) this.exchange.add(options.turn);
    this.budget = new Budget(options);
  }

  get turn(): string | undefined {
    return this.options.turn;
  }

  /** Hands over the calls made so far, and begins a new stage. */
  take(): CallRecords {
    const { records } = this;
    this.records = { events: [], files: [] };
    records.events.push(...this.budget.recorded().map((event) => ({ ...event, actor: CARREL })));
    handOver(this.options.view.state, this.answered.splice(0));
    this.deadline = null;
    return records;
  }

  /** `judge` may find fault with a response that the provider called complete. */
  async call(request: Request, judge?: (completion: Completion) => Completion): Promise<MadeCall | Failure> {
    const { part, context, parent } = request;
    const model = modelOf(part.binding);
    if (this.isStopped) return STOPPED;
    const sealed = sealContext(context);
    const sections = [...(parent?.sections ?? []), ...sealed.sections];
    const input = estimateTokens(sections);
    const barred = this.barred(request);
    if (barred) return barred;
    const judged = (one: Completion): Completion => (judge && one.outcome === "complete" ? judge(one) : one);
    const asked = `${part.binding} ${this.options.turn} ${requestHash(sections)}`;
    const left = this.options.ledger.takeAnswer(asked);
    if (left) {
      request.onText?.(left.text);
      return { manifest: left.manifest, sections, completion: judged({ ...BLANK, ...left }) };
    }
    const capacity = this.capacityOf(part);
    // A hosted model refuses a prompt that is too long. A local one may cut it without a word.
    const room = model.provider === "compatible" ? capacity.context - input : capacity.output;
    if (room < LEAST_OUTPUT_TOKENS) return tooLongFor(capacity);

    const signal = this.signalWith(null);
    if (signal.aborted) return OUT_OF_TIME;
    const output = Math.min(capacity.output, room);
    const need = {
      binding: part.binding,
      ...dearestPrompt(part.binding, input),
      output,
      least: LEAST_OUTPUT_TOKENS,
    };
    const charge = await this.budget.reserve(need, signal);
    if ("refusal" in charge) {
      if (signal.aborted) return this.isStopped ? STOPPED : OUT_OF_TIME;
      return { cause: "over-budget", message: charge.refusal };
    }
    const settings = {
      model: model.model,
      maxOutputTokens: charge.output,
      effort: part.seat.effort,
      temperature: part.seat.temperature,
      schemas: this.constrains(part),
    };
    const provider = connect(model.provider, this.options.machine.env);
    const ifKilled = (output: number): PaidCall =>
      this.paidCall({ request, sealed, sections, completion: KILLED, tokens: { input, cached: 0, output } });
    const { received, correct } = payOnce(this.options.view.state, asked, () => {
      const correct = this.options.ledger.note(ifKilled(0));
      let noted = 0;
      const onText = (text: string): void => {
        const written = estimateTokens([{ text }]);
        if (written > noted) {
          noted = Math.ceil(written * NOTED_AHEAD);
          correct(ifKilled(Math.min(noted, charge.output)));
        }
        request.onText?.(text);
      };
      return { correct, received: provider.complete(requestFrom(sections), settings, { signal, onText }) };
    });
    const completion = judged(await received);
    const tokens = tokensUsed(completion, input, signal.aborted);
    this.budget.settle(charge, tokens);
    const call = this.paidCall({ request, sealed, sections, completion, tokens });
    const { manifest } = call.event;
    const { outcome, text, toolCalls, carry } = completion;
    const isWhole = outcome === "complete" || outcome === "tool-use";
    correct({ ...call, answer: isWhole ? { asked, manifest, outcome, text, toolCalls, carry } : undefined });
    this.record(call);
    this.answered.push(asked);
    return { manifest, sections, completion };
  }

  /** How much the part's model can read, and how much it may write in one call. */
  capacityOf({ binding, seat }: Part): Capacity {
    const { compatible } = this.options.view.main.rules.settings();
    const { context, output } = capacityOf(splitModel(binding), compatible["context-tokens"]);
    return { context, output: seat["output-tokens"] ?? output };
  }

  /** The part as it is played now: by the first model in its list that has not declined. */
  playing(part: Part): Part {
    const [next, ...rest] = part.standIns;
    return next && this.declined.has(`${part.role} ${part.binding}`)
      ? this.playing({ ...part, binding: next, standIns: rest })
      : part;
  }

  /** After a refusal, hands the part to the next model in its list, and tells her so. False when there is none. */
  passOn(part: Part, { cause }: Failure): boolean {
    const [next] = part.standIns;
    if (cause !== "refused" || !next) return false;
    this.declined.add(`${part.role} ${part.binding}`);
    const [first, second] = [part.binding, next].map(describeBinding);
    this.tell(`The ${part.role}'s model, ${first}, declined, so ${second} was asked in its place.`);
    return true;
  }

  /** Leaves a note, in plain text, under the response. */
  tell(note: string): void {
    const turn = this.options.claim?.turn;
    if (turn && !this.notes.has(note))
      this.records.events.push({ type: "turn.noted", turn, note, actor: CARREL });
    this.notes.add(note);
  }

  /** Records what `offline` was given and what it made of it, just as for a model. */
  offline(request: Request, answer: unknown, models: Record<string, string> = {}): Failure | null {
    const barred = this.barred(request);
    if (barred) return barred;
    const sealed = sealContext(request.context);
    const sent = Object.keys(models).length > 0 ? { models } : {};
    const completion: Completion = { ...BLANK, sent, outcome: "complete", raw: answer };
    const tokens = { input: 0, cached: 0, output: 0 };
    this.record(
      this.paidCall({
        request,
        sealed,
        sections: sealed.sections,
        completion,
        tokens,
        models: Object.keys(models),
      }),
    );
    return null;
  }

  /** One vector for each text, paid for from the same budgets as a call. */
  async embed(
    binding: string,
    of: EventOf<"texts.embedded">["of"],
    texts: string[],
    timeout: AbortSignal | null,
  ): Promise<number[][] | Shortfall> {
    const model = modelOf(binding);
    const input = estimateTokens(texts.map((text) => ({ text })));
    const signal = this.signalWith(timeout);
    const charge = await this.budget.reserve({ binding, input, cached: 0, output: 0, least: 0 }, signal);
    if ("refusal" in charge) return { cause: "over-budget", message: charge.refusal };
    const paid = (outcome: "complete" | "failed", tokens: Tokens): PaidCall => ({
      event: {
        type: "texts.embedded",
        binding,
        of,
        texts: texts.length,
        outcome,
        tokens,
        ...this.billing,
        actor: CARREL,
      },
      files: [],
    });
    const correct = this.options.ledger.note(paid("failed", { input, cached: 0, output: 0 }));
    const result = await embed(model, this.options.machine.env, texts, signal);
    const tokens = { input: result.tokens ?? input, cached: 0, output: 0 };
    const call = paid("vectors" in result ? "complete" : "failed", tokens);
    correct(call);
    this.record(call);
    this.budget.settle(charge, tokens);
    return "vectors" in result ? result.vectors : { cause: "failed", message: result.problem };
  }

  /** Puts on the record how the holdings were searched. */
  retrieved(event: NewEvent & { type: "retrieval.made" | "finding.raised" }): void {
    this.records.events.push(event);
  }

  /** Puts on the record something that a role tried, and may not do. */
  refuse({ role }: Part, act: string, why: string): void {
    const { turn } = this.options;
    const attempt = clip(act, ACT_CHARACTERS);
    const message = `The ${role} tried something that it may not do, and nothing came of it: ${attempt}. ${why}`;
    this.records.events.push(
      { type: "act.refused", role, act: attempt, why, turn, actor: agent(role) },
      { type: "finding.raised", kind: OVERREACH, about: `${role}:${turn}`, message, turn, actor: CARREL },
    );
  }

  /** Whether the provider can hold this role's model to a schema. */
  constrains(part: Part): boolean {
    return (
      !part.binding.startsWith("compatible:") || this.options.view.main.rules.settings().compatible.schemas
    );
  }

  /** The budgets that this caller's requests count against. */
  private get billing(): Pick<EventOf<"call.made">, "payer" | "turn" | "conversation" | "sitting"> {
    const { payer, turn, sitting } = this.options;
    return { payer, turn, conversation: this.conversation, sitting };
  }

  private get isStopped(): boolean {
    const { signal, machine } = this.options;
    return Boolean(signal?.aborted || machine.interrupted?.aborted);
  }

  private signalWith(timeout: AbortSignal | null): AbortSignal {
    const { signal, machine, sitting } = this.options;
    if (!sitting) this.deadline ??= machine.timeout?.(STAGE_MS) ?? AbortSignal.timeout(STAGE_MS);
    return AbortSignal.any([timeout, this.deadline, signal, machine.interrupted].flatMap((one) => one ?? []));
  }

  private barred(request: Request): Failure | null {
    const { view, machine, turn = "" } = this.options;
    const conversation = view.state.turns.get(turn)?.conversation;
    const refusals = view.state.features
      .all("callGuards")
      .map((guard) => guard(view, request.part, conversation, timestamp(machine.now())));
    return refusals.find(Boolean) ?? outOfSight(request, this.exchange);
  }

  private record({ event, files }: PaidCall): void {
    this.records.events.push(event);
    this.records.files.push(...files);
  }

  private paidCall(call: Call): PaidCall & { event: EventOf<"call.made"> } {
    const { view, machine } = this.options;
    const { event, files } = asRecorded(call, view.main.commit, timestamp(machine.now()));
    return { event: { ...event, ...this.billing, actor: agent(event.role) }, files };
  }
}

function modelOf(binding: string): NonNullable<ReturnType<typeof splitModel>> {
  const model = splitModel(binding);
  if (!model) throw new Error("offline is not a model, and cannot be called");
  return model;
}
