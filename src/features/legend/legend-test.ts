import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import { isConfigured } from "../../base/providers/connect.ts";
import { PROVIDER_NAMES, type ProviderName } from "../../base/providers/provider.ts";
import { SERVICES } from "../../base/providers/services.ts";
import { splitModel } from "../../kernel/library/governance/binding.ts";
import type { Library } from "../../kernel/library/library.ts";
import { Operator } from "../../kernel/map/legend.ts";
import { assertPrivate, type Session } from "../../kernel/operations/session.ts";
import { agentsFor, callsOf } from "../../kernel/reconciler/agent-context.ts";
import { Search } from "../../kernel/search/search.ts";
import { type NamedSymbol, readSymbols, type SymbolReadings } from "./roles/symbol-reader.ts";

const MOST_CANDIDATES = 26;
const NAME_A_MODEL = "Name its model with --model PROVIDER:NAME, or list it under `models` in carrel.yml.";

interface Models {
  models: string[];
  /** Providers that are set up, but for which carrel.yml lists no model. */
  unlisted: ProviderName[];
}

interface LegendTestPlan extends Models {
  /** The library's operators, and the candidates. */
  legend: NamedSymbol[];
  tested: NamedSymbol[];
}

export interface LegendTestResult extends SymbolReadings {
  model: string;
}

/** With candidates, only they are tested. Nothing is spent until the plan is run. */
export function planLegendTest(library: Library, candidates: string[], model?: string): LegendTestPlan {
  const operators = library.main.rules.legend().operators.map(({ symbol, name }) => ({ symbol, name }));
  const tested = candidates.length > 0 ? named([...new Set(candidates)], operators) : operators;
  const { models, unlisted } = model === undefined ? oneForEachProvider(library) : only(library, model);
  const legend = [...new Set([...operators, ...tested])];
  return { models, legend, tested, unlisted };
}

export function announcement({ models, tested, unlisted }: LegendTestPlan): string {
  const calls = models.length * (tested.length + 1);
  return [
    `This makes ${count(calls, "call")}: a baseline and ${count(tested.length, "symbol")}, for ${series(models)}.`,
    ...unlisted.map((provider) => `The provider ${provider} is left out. ${NAME_A_MODEL}`),
  ].join("\n");
}

/** The calls are made in the scribe's name, and each model's are recorded before the next, so that the budgets see them. */
export async function runLegendTest(session: Session, plan: LegendTestPlan): Promise<LegendTestResult[]> {
  const { library, actor } = session;
  await assertPrivate(session);
  const { template } = library.main.rules.settings();
  const results: LegendTestResult[] = [];
  for (const model of plan.models) {
    session.progress(`Asking ${model}`);
    const agents = agentsFor(library, new Search(library), { setUp: { template, model }, payer: actor });
    const readings = await readSymbols(agents, agents.cast.partOf("scribe"), plan.legend, plan.tested);
    results.push({ model, ...readings });
    const reason = `${actor.name} asked how ${model} reads them`;
    await library.append({ subject: "Test the legend's symbols", actor, reason }, callsOf(agents));
  }
  return results;
}

function named(candidates: string[], operators: NamedSymbol[]): NamedSymbol[] {
  if (candidates.length > MOST_CANDIDATES)
    throw new CarrelError(
      "over-limit",
      `At most ${MOST_CANDIDATES} symbols are tried at once.`,
      "Give fewer.",
    );
  return candidates.map((symbol, place) => {
    if (!Operator.shape.symbol.safeParse(symbol).success)
      throw new CarrelError(
        "bad-input",
        `${JSON.stringify(symbol)} cannot be an operator's symbol.`,
        "Give 1 to 16 characters, with no space and no ∵.",
      );
    const name = `candidate-${(place + 10).toString(36)}`;
    return operators.find((operator) => operator.symbol === symbol) ?? { symbol, name };
  });
}

function variableOf(provider: ProviderName): string {
  const { needsKey, keyVariable, urlVariable } = SERVICES[provider];
  return needsKey ? keyVariable : urlVariable;
}

function only({ machine }: Library, model: string): Models {
  const provider = splitModel(model)?.provider;
  if (!provider)
    throw new CarrelError(
      "usage",
      "Symbols cannot be tested offline.",
      "Give --model PROVIDER:NAME, or leave it out.",
    );
  if (!isConfigured(provider, machine.env))
    throw new CarrelError("model-failed", `${model} is not set up here.`, `Set ${variableOf(provider)}.`);
  return { models: [model], unlisted: [] };
}

/** The scribe's own model where the provider has one, and otherwise the first that carrel.yml lists. */
function oneForEachProvider({ main: { rules }, machine }: Library): Models {
  const providers = PROVIDER_NAMES.filter((provider) => isConfigured(provider, machine.env));
  if (providers.length === 0)
    throw new CarrelError(
      "model-failed",
      "Testing symbols needs a model, and no provider is set up.",
      `Set ${series(PROVIDER_NAMES.map(variableOf), "or")}.`,
    );
  const { models: lists, template } = rules.settings();
  const seats = rules.template(template).roles;
  const listed = [seats.scribe, ...Object.values(seats)]
    .flatMap((seat) => (seat ? (lists[seat.model] ?? seat.model) : []))
    .concat(...Object.values(lists));
  const modelOf = (provider: ProviderName): string | undefined =>
    listed.find((name) => name.startsWith(`${provider}:`));
  const models = providers.flatMap((provider) => modelOf(provider) ?? []);
  const unlisted = providers.filter((provider) => !modelOf(provider));
  if (models.length === 0)
    throw new CarrelError("usage", `No model is listed for the provider ${series(unlisted)}.`, NAME_A_MODEL);
  return { models, unlisted };
}

/** One model's results, in columns for a terminal. The symbol comes last, since its width cannot be known. */
export function symbolReadingsText({ model, symbols, problem }: LegendTestResult): string {
  const width = Math.max("operator".length, ...symbols.map(({ name }) => name.length));
  const row = (name: string, tokens: string, read: string, rest: string): string =>
    `${name.padEnd(width)}  ${tokens.padStart(6)}  ${read.padEnd(9)}  ${rest}`;
  const rows = symbols.map(({ symbol, name, tokens, correct, answer }) => {
    const remark = correct ? "" : `  (it answered: ${plain(answer) || "nothing"})`;
    return row(name, String(tokens ?? "?"), correct ? "yes" : "no", plain(symbol) + remark);
  });
  return paragraphs(
    `## ${plain(model)}`,
    rows.length > 0 && [row("operator", "tokens", "read back", "symbol"), ...rows].join("\n"),
    symbols.some(({ tokens }) => tokens === null) &&
      "A ? means that the provider reported no token counts that show the cost.",
    problem && `The test stopped short. ${problem}`,
  );
}
