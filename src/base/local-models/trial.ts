import { CarrelError } from "../core/errors.ts";
import type { Card } from "./card.ts";
import { Encoder } from "./encoder.ts";
import { embedder, entailer, firstLine, reranker } from "./installed.ts";
import type { ModelTask } from "./models.ts";

const TEXT = "A man is sleeping on the sofa.";
const ALIKE = "A man is asleep.";
const CONTRARY = "The man is running a race.";
const UNRELATED = "Copper prices rose in March.";

/** Questions so easy that a wrong answer shows a wrong file, wrong labels, or arithmetic that fails on this processor. */
const TRIALS: Record<ModelTask, (card: Card, run: Encoder["run"]) => Promise<boolean>> = {
  async embedding(card, run) {
    const [text = [], ...others] = await embedder(card, run).embed([TEXT, ALIKE, UNRELATED], "passages");
    const [alike = 0, unrelated = 0] = others.map((other) =>
      other.reduce((sum, part, i) => sum + part * (text[i] ?? 0), 0),
    );
    return alike > unrelated;
  },
  async reranker(card, run) {
    const [apt = 0, unrelated = 0] = await reranker(card, run).score("Where is the man sleeping?", [
      TEXT,
      UNRELATED,
    ]);
    return apt > unrelated;
  },
  async entailment(card, run) {
    const [alike, contrary] = await entailer(card, run).judge(
      [ALIKE, CONTRARY].map((claim) => ({ evidence: TEXT, claim })),
    );
    return (alike?.entailed ?? 0) > 0.5 && (contrary?.entailed ?? 1) < 0.5;
  },
};

/** Runs the model in `folder` once, and throws unless its answers make sense. */
export async function tryModel(runtime: string, folder: string, task: ModelTask, card: Card): Promise<void> {
  let encoder: Encoder | undefined;
  try {
    encoder = await Encoder.load(runtime, folder, card.tokens);
    if (!(await TRIALS[task](card, encoder.run.bind(encoder))))
      throw new Error("it got a simple question wrong");
  } catch (cause) {
    const remedy = card.repository
      ? "Please report this, with your system and processor."
      : "Export it again, as one file and without quantising, or install the pinned models.";
    throw new CarrelError("model-failed", `It does not work on this machine (${firstLine(cause)}).`, remedy, {
      cause,
    });
  } finally {
    await encoder?.release();
  }
}
