import { agent, CARREL } from "../../core/actor.ts";
import { jsonFile, sha256 } from "../../core/hash.ts";
import { type Machine, timestamp } from "../../core/machine.ts";
import { clip } from "../../core/markdown-text.ts";
import { splitModel } from "../../library/governance/binding.ts";
import type { LibraryView } from "../../library/view.ts";
import { capacityOf } from "../../providers/capacity.ts";
import { connect } from "../../providers/connect.ts";
import { embed } from "../../providers/embed.ts";
import type { Completion } from "../../providers/provider.ts";
import { type CallManifest, type RequestSection, requestHash } from "../../record/call-manifest.ts";
import type { RecordFile } from "../../record/entry.ts";
import type { EventOf, NewEvent } from "../../record/event.ts";
import type { Tokens } from "../../record/events/agents.ts";
import { manifestPath, responsePath } from "../../record/paths.ts";
import { estimateTokens, LEAST_OUTPUT_TOKENS } from "./budget.ts";
import type { Part } from "./cast.ts";
import { requestFrom, type SealedContext, type Section, sealContext } from "./context.ts";
import { pauseOf } from "./pause.ts";
import { Purse } from "./purse.ts";
import { outOfSight } from "./sight.ts";

/** Why a role gave no usable answer. `cause` is a call's outcome, or what kept the call from being made. */
export interface Failure {
  cause: string;
  message: string;
}

/** Why some or all of the holdings were searched by keyword alone. */
export interface Shortfall extends Failure {
  cause: NonNullable<EventOf<"retrieval.made">["shortfall"]>;
}

export interface Request {
  part: Part;
  prompt: { path: string; text: string };
  codec: string;
  context: Section[];
  edges?: string[];
  /** In a tool round, the call that this one extends. */
  parent?: Made | null;
  /** Told of the whole text so far, as it streams in. */
  onText?: ((text: string) => void) | undefined;
}

export interface Made {
  manifest: string;
  sections: RequestSection[];
  completion: Completion;
}

/** What calls leave for the record. Whoever made the `Caller` appends it. */
export interface Trail {
  events: NewEvent[];
  files: RecordFile[];
}

export interface CallerOptions {
  view: LibraryView;
  machine: Machine;
  payer: string;
  turn?: string | undefined;
  /** A sitting has its own budget, and waits for a slow model as long as that takes. */
  sitting?: number | undefined;
  /** Breaks off the call under way, and makes no more. */
  signal?: AbortSignal | undefined;
}

/** How long the calls between two appends may take together. It is shorter than a claim. */
export const STAGE_MS = 10 * 60_000;

export const OVERREACH = "overreach";
const ACT_CHARACTERS = 200;

/** The one way to a model. It holds each role to what it may see and each turn to its budget, and writes the manifest. */
export class Caller {
  /** The turns that are the exchange at hand. Any other turn is transcript. */
  readonly exchange = new Set<string>();
  /** The conversation that calls are counted under, when they serve no one turn. */
  conversation: string | undefined;
  readonly purse: Purse;
  private readonly options: CallerOptions;
  private trail: Trail = { events: [], files: [] };
  private deadline: AbortSignal | null = null;

  constructor(options: CallerOptions) {
    this.options = options;
    if (options.turn) this.exchange.add(options.turn);
    this.purse = new Purse(options);
  }

  get turn(): string | undefined {
    return this.options.turn;
  }

  /** Hands over the calls made so far, and begins a new stage. */
  take(): Trail {
    const { trail } = this;
    this.trail = { events: [], files: [] };
    this.purse.recorded();
    this.deadline = null;
    return trail;
  }

  /** `judge` may find fault with a response that the provider called complete. */
  async call(request: Request, judge?: (completion: Completion) => Completion): Promise<Made | Failure> {
    const { part, context, parent } = request;
    const model = splitModel(part.binding);
    if (!model) throw new Error("offline is not a model, and cannot be called");
    const { signal: stop } = this.options;
    if (stop?.aborted) return { cause: "stopped", message: "Carrel was stopped before it asked the model." };
    const sealed = sealContext(context);
    const sections = [...(parent?.sections ?? []), ...sealed.sections];
    const input = estimateTokens(sections);
    const barred = this.barred(request);
    if (barred) return barred;
    const room = this.purse.roomForPrompt(part.binding, input);
    if (room.tokens - input < LEAST_OUTPUT_TOKENS) return { cause: "over-budget", message: room.refusal };

    if (!this.options.sitting) this.deadline ??= AbortSignal.timeout(STAGE_MS);
    const { output } = capacityOf(
      model,
      this.options.view.main.rules.settings().compatible["context-tokens"],
    );
    const settings = {
      model: model.model,
      maxOutputTokens: Math.min(part.seat["output-tokens"] ?? output, room.tokens - input),
      effort: part.seat.effort,
      temperature: part.seat.temperature,
      schemas: this.constrains(part),
    };
    const provider = connect(model.provider, this.options.machine.env);
    const signal = AbortSignal.any([this.deadline ?? [], stop ?? []].flat());
    const most = { binding: part.binding, input, cached: 0, output: settings.maxOutputTokens };
    const received = await this.purse.reserving(most, () =>
      provider.complete(requestFrom(sections), settings, { signal, onText: request.onText }),
    );
    const completion = judge && received.outcome === "complete" ? judge(received) : received;
    const unanswered = completion.raw === null && completion.text === "";
    const estimate = { input: unanswered ? 0 : input, cached: 0, output: estimateTokens([completion]) };
    return this.note(request, sealed, sections, completion, completion.usage ?? estimate);
  }

  /** Records what `offline` was given and what it made of it, just as for a model. */
  offline(request: Request, answer: unknown): Failure | null {
    const barred = this.barred(request);
    if (barred) return barred;
    const sealed = sealContext(request.context);
    const completion = { outcome: "complete", text: "", toolCalls: [], carry: "", usage: null } as const;
    const rest = { model: null, sent: {}, raw: answer, problem: null, toolCalls: [] };
    this.note(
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
    const { machine, payer, turn, sitting, signal: stop } = this.options;
    const model = splitModel(binding);
    if (!model) throw new Error("offline is not a model, and cannot be called");
    const input = estimateTokens(texts.map((text) => ({ text })));
    const room = this.purse.room(binding, input);
    if (room.tokens < input) return { cause: "over-budget", message: room.refusal };

    if (!sitting) this.deadline ??= AbortSignal.timeout(STAGE_MS);
    const signal = AbortSignal.any([patience ?? [], this.deadline ?? [], stop ?? []].flat());
    const most = { binding, input, cached: 0, output: 0 };
    const result = await this.purse.reserving(most, () => embed(model, machine.env, texts, signal));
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
    this.purse.spend({ binding, ...tokens });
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

  private barred(request: Request): Failure | null {
    const { view, machine, turn = "" } = this.options;
    const conversation = view.state.turns.get(turn)?.conversation;
    return (
      pauseOf(view, request.part, conversation, timestamp(machine.now())) ??
      outOfSight(request, this.exchange)
    );
  }

  private note(
    request: Request,
    sealed: SealedContext,
    sections: RequestSection[],
    completion: Completion,
    tokens: Tokens,
  ): Made {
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
    this.purse.spend({ binding, ...tokens });
    return { manifest: hash, sections, completion };
  }
}

export function failureOf({ outcome, problem }: Completion): Failure {
  return { cause: outcome, message: problem ?? "The model gave no usable answer. Try again." };
}

export function needsModel({ role }: Part): Failure {
  const message = `The ${role} needs a model, and is offline. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or name a model with \`/swap\`.`;
  return { cause: "offline", message };
}
