import { agent, CARREL } from "../../../base/core/actor.ts";
import { jsonFile, sha256 } from "../../../base/core/hash.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { type Capacity, capacityOf } from "../../../base/providers/capacity.ts";
import { connect } from "../../../base/providers/connect.ts";
import { embed } from "../../../base/providers/embed.ts";
import type { Completion } from "../../../base/providers/provider.ts";
import { describeBinding, splitModel } from "../../library/governance/binding.ts";
import { type CallManifest, type RequestSection, requestHash } from "../../record/call-manifest.ts";
import type { EventOf, NewEvent } from "../../record/event.ts";
import type { Tokens } from "../../record/events/agents.ts";
import { manifestPath, responsePath } from "../../record/paths.ts";
import { Budget, type BudgetOptions, STAGE_MS } from "./budget.ts";
import { estimateTokens, LEAST_OUTPUT_TOKENS, tokensUsed } from "./caps.ts";
import type { Part } from "./cast.ts";
import { requestFrom, type SealedContext, sealContext } from "./context.ts";
import { type Failure, type Shortfall, STOPPED, tooLongFor } from "./failure.ts";
import { type CallRecords, type MadeCall, outOfSight, type Request } from "./request.ts";

export interface CallerOptions extends BudgetOptions {
  /** Breaks off the call under way, and makes no more. */
  signal?: AbortSignal | undefined;
}

export const OVERREACH = "overreach";
const ACT_CHARACTERS = 200;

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
  private trail: CallRecords = { events: [], files: [] };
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
    const { trail } = this;
    this.trail = { events: [], files: [] };
    trail.events.push(...this.budget.recorded().map((event) => ({ ...event, actor: CARREL })));
    this.deadline = null;
    return trail;
  }

  /** `judge` may find fault with a response that the provider called complete. */
  async call(request: Request, judge?: (completion: Completion) => Completion): Promise<MadeCall | Failure> {
    const { part, context, parent } = request;
    const model = splitModel(part.binding);
    if (!model) throw new Error("offline is not a model, and cannot be called");
    if (this.isStopped) return STOPPED;
    const sealed = sealContext(context);
    const sections = [...(parent?.sections ?? []), ...sealed.sections];
    const input = estimateTokens(sections);
    const barred = this.barred(request);
    if (barred) return barred;
    const capacity = this.capacityOf(part);
    // A hosted model refuses a prompt that is too long. A local one may cut it without a word.
    const room = model.provider === "compatible" ? capacity.context - input : capacity.output;
    if (room < LEAST_OUTPUT_TOKENS) return tooLongFor(capacity);

    const signal = this.signalWith(null);
    const output = Math.min(capacity.output, room);
    const wish = { binding: part.binding, input, cached: 0, output, least: LEAST_OUTPUT_TOKENS };
    const charge = await this.budget.reserve(wish, signal);
    if ("refusal" in charge)
      return this.isStopped ? STOPPED : { cause: "over-budget", message: charge.refusal };
    const settings = {
      model: model.model,
      maxOutputTokens: charge.output,
      effort: part.seat.effort,
      temperature: part.seat.temperature,
      schemas: this.constrains(part),
    };
    const provider = connect(model.provider, this.options.machine.env);
    const received = await provider.complete(requestFrom(sections), settings, {
      signal,
      onText: request.onText,
    });
    const completion = judge && received.outcome === "complete" ? judge(received) : received;
    const tokens = tokensUsed(completion, input, signal.aborted);
    this.budget.settle(charge, tokens);
    return this.record(request, sealed, sections, completion, tokens);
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
      this.trail.events.push({ type: "turn.noted", turn, note, actor: CARREL });
    this.notes.add(note);
  }

  /** Records what `offline` was given and what it made of it, just as for a model. */
  offline(request: Request, answer: unknown): Failure | null {
    const barred = this.barred(request);
    if (barred) return barred;
    const sealed = sealContext(request.context);
    const completion = { outcome: "complete", text: "", toolCalls: [], carry: "", usage: null } as const;
    const rest = { model: null, sent: {}, raw: answer, problem: null, toolCalls: [] };
    this.record(
      request,
      sealed,
      sealed.sections,
      { ...completion, ...rest },
      { input: 0, cached: 0, output: 0 },
    );
    return null;
  }

  /** One vector for each text, paid for from the same budgets as a call. */
  async embed(
    binding: string,
    of: EventOf<"texts.embedded">["of"],
    texts: string[],
    patience: AbortSignal | null,
  ): Promise<number[][] | Shortfall> {
    const { machine, payer, turn, sitting } = this.options;
    const model = splitModel(binding);
    if (!model) throw new Error("offline is not a model, and cannot be called");
    const input = estimateTokens(texts.map((text) => ({ text })));
    const signal = this.signalWith(patience);
    const charge = await this.budget.reserve({ binding, input, cached: 0, output: 0, least: 0 }, signal);
    if ("refusal" in charge) return { cause: "over-budget", message: charge.refusal };
    const result = await embed(model, machine.env, texts, signal);
    const tokens = { input: result.tokens ?? input, cached: 0, output: 0 };
    const outcome = "vectors" in result ? "complete" : "failed";
    const serves = { payer, turn, conversation: this.conversation, sitting };
    this.trail.events.push({
      type: "texts.embedded",
      binding,
      of,
      texts: texts.length,
      outcome,
      tokens,
      ...serves,
      actor: CARREL,
    });
    this.budget.settle(charge, tokens);
    return "vectors" in result ? result.vectors : { cause: "failed", message: result.problem };
  }

  /** Puts on the record how the holdings were searched. */
  retrieved(event: NewEvent & { type: "retrieval.made" | "finding.raised" }): void {
    this.trail.events.push(event);
  }

  /** Puts on the record something that a role tried, and may not do. */
  refuse({ role }: Part, act: string, why: string): void {
    const { turn } = this.options;
    const attempt = clip(act, ACT_CHARACTERS);
    const message = `The ${role} tried something that it may not do, and nothing came of it: ${attempt}. ${why}`;
    this.trail.events.push(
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

  private get isStopped(): boolean {
    const { signal, machine } = this.options;
    return Boolean(signal?.aborted || machine.interrupted?.aborted);
  }

  private signalWith(patience: AbortSignal | null): AbortSignal {
    const { signal, machine, sitting } = this.options;
    if (!sitting) this.deadline ??= AbortSignal.timeout(STAGE_MS);
    return AbortSignal.any(
      [patience, this.deadline, signal, machine.interrupted].flatMap((one) => one ?? []),
    );
  }

  private barred(request: Request): Failure | null {
    const { view, machine, turn = "" } = this.options;
    const conversation = view.state.turns.get(turn)?.conversation;
    return (
      view.state.features
        .all("callGuards")
        .map((guard) => guard(view, request.part, conversation, timestamp(machine.now())))
        .find(Boolean) ?? outOfSight(request, this.exchange)
    );
  }

  private record(
    request: Request,
    sealed: SealedContext,
    sections: RequestSection[],
    completion: Completion,
    tokens: Tokens,
  ): MadeCall {
    const { view, machine, payer, turn, sitting } = this.options;
    const { role, binding } = request.part;
    const response = completion.raw === null ? null : jsonFile(completion.raw);
    const manifest: CallManifest = {
      format: 1,
      time: timestamp(machine.now()),
      role,
      binding,
      settings: completion.sent,
      prompt: { path: request.prompt.path, sha256: sha256(request.prompt.text) },
      codec: request.codec,
      main: view.main.commit,
      edges: request.edges ?? [],
      parent: request.parent?.manifest ?? null,
      sections: sealed.parts,
      request: requestHash(sections),
      outcome: completion.outcome,
      problem: completion.problem,
      model: completion.model,
      usage: completion.usage,
      response: response && sha256(response),
    };
    const content = jsonFile(manifest);
    const hash = sha256(content);
    this.trail.files.push({ path: manifestPath(hash), content }, ...sealed.blobs);
    if (response) this.trail.files.push({ path: responsePath(sha256(response)), content: response });
    const { outcome } = completion;
    this.trail.events.push({
      type: "call.made",
      manifest: hash,
      role,
      binding,
      outcome,
      tokens,
      payer,
      turn,
      conversation: this.conversation,
      sitting,
      actor: agent(role),
    });
    return { manifest: hash, sections, completion };
  }
}
