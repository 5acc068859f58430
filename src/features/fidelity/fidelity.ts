import { readFileSync } from "node:fs";
import type { Actor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { packagePath } from "../../base/core/package-files.ts";
import { count, hyphenated, paragraphs, series } from "../../base/core/words.ts";
import { estimateTokens } from "../../kernel/agents/calling/caps.ts";
import { sealContext } from "../../kernel/agents/calling/context.ts";
import { CODECS, type Codec } from "../../kernel/agents/codecs.ts";
import { Sources } from "../../kernel/agents/sources.ts";
import { readAloud } from "../../kernel/disclosure/personal.ts";
import type { Library } from "../../kernel/library/library.ts";
import { agentsFor } from "../../kernel/reconciler/agent-context.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { Search } from "../../kernel/search/search.ts";
import { turnContext } from "../conversation/roles/performer-context.ts";
import { readTrial, TRIAL_PATH, type Trial } from "./trial.ts";
import { inTrialLibrary, tupleOf } from "./trial-library.ts";

const ASKER: Actor = { kind: "person", name: "researcher", id: null };

export interface Fidelity {
  codec: string;
  /** The percentage of the questions that can still be answered. */
  score: number;
  questions: number;
  /** The mean size of a context, estimated as budgets estimate it. */
  tokens: number;
  lost: { question: string; missing: string[] }[];
}

/** Every installed codec when none is named. */
export function codecsNamed(ids: string[]): Codec[] {
  const installed = Object.values(CODECS);
  return (ids.length > 0 ? ids : Object.keys(CODECS)).map((id) => {
    const codec = installed.find((candidate) => candidate.id === id);
    if (codec) return codec;
    const remedy = `There are ${series(Object.keys(CODECS))}.`;
    throw new CarrelError("not-found", `There is no codec ${JSON.stringify(id)}.`, remedy);
  });
}

/** Scores codecs on the library's fixed questions, or Carrel's if it has none. The library itself is only read. */
export async function fidelity({ repository, main, machine }: Library, codecs: Codec[]): Promise<Fidelity[]> {
  const own = await repository.read(main.commit, TRIAL_PATH);
  const trial = readTrial(own ?? readFileSync(packagePath("library-skeleton", TRIAL_PATH)));
  return inTrialLibrary(machine.features, trial, async (library, conversation) => {
    const heading = { subject: "Ask", actor: ASKER, reason: "To try a codec" };
    const asked = await library.append(heading, (draft) =>
      trial.questions.map(({ ask }) => draft.turn({ conversation, kind: "aside", actor: ASKER, text: ask })),
    );
    const turns = library.state.turns.among(asked);
    return Promise.all(codecs.map((codec) => scored(library, trial, codec, turns)));
  });
}

/** A codec is judged by the text that a model would be sent, and not by what it says that it chose. */
async function scored(library: Library, trial: Trial, codec: Codec, asked: Turn[]): Promise<Fidelity> {
  const agents = agentsFor(library, new Search(library), { setUp: { template: "default" }, payer: ASKER });
  // The questions stand in one conversation, and one must not give away another.
  const { performer } = agents.cast;
  const part = { ...performer, sees: performer.sees.filter((sight) => sight !== "transcript") };
  const contexts = await Promise.all(
    asked.map(
      async (turn) =>
        sealContext((await turnContext(agents, part, turn, new Sources(library), { codec })).sections)
          .sections,
    ),
  );
  const lost = trial.questions.flatMap(({ ask, needs }, place) => {
    const shown = hyphenated(contexts[place]?.map(({ text }) => text).join(" ") ?? "");
    const missing = needs.flatMap((name) => {
      const edge = trial.edges[name];
      const says = edge ? readAloud(library, tupleOf(edge)) : name;
      if (!edge || !shown.includes(hyphenated(says))) return `the edge “${says}”`;
      return shown.includes(hyphenated(edge.source)) ? [] : `the source of “${says}”`;
    });
    return missing.length > 0 ? { question: ask, missing } : [];
  });
  const questions = asked.length;
  return {
    codec: codec.id,
    score: Math.round((100 * (questions - lost.length)) / questions),
    questions,
    tokens: Math.round(estimateTokens(contexts.flat()) / questions),
    lost,
  };
}

export function fidelityText(scores: Fidelity[]): string {
  return paragraphs(
    ...scores.map(({ codec, score, questions, tokens, lost }) =>
      [
        `**${plain(codec)}: ${score}%.** ${questions - lost.length} of ${count(questions, "question")} can still be answered, from about ${count(tokens, "token")} each.`,
        ...lost.map(({ question, missing }) => `- ${plain(question)} It lacks ${plain(series(missing))}.`),
      ].join("\n"),
    ),
    `To adopt one, write ${code("codec: NAME")} in a template.`,
  );
}
