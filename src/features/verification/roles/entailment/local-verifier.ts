import { messageOf } from "../../../../base/core/errors.ts";
import { readsIt } from "../../../../base/local-models/language.ts";
import type { Entailer } from "../../../../base/local-models/models.ts";
import type { LibraryView } from "../../../../kernel/library/view.ts";
import type { EntailmentCheck } from "../../../../kernel/record/events/agents.ts";
import { asShown } from "../by-rules.ts";
import { type Evidence, worksCited } from "../evidence.ts";
import type { Opinion } from "../opinion.ts";
import type { Statement } from "../statements.ts";
import { checkParaphrase, PAIRS_PER_CLAIM } from "./paraphrase.ts";

/** So that scoring a reply takes seconds. */
export const PAIRS_PER_TEXT = 200;

/** What the calls about one text share. */
export interface Allowance {
  pairs: number;
  /** Why the model failed. It is not asked again. */
  failure?: string;
}

export type LocalOpinion = Opinion & { entailment?: EntailmentCheck };

/** Puts to the entailment model each claim that its wording did not settle. */
export async function withEntailment(
  view: LibraryView,
  model: Entailer,
  { dossier, passages }: Evidence,
  cases: { statement: Statement; opinion: Opinion }[],
  allowance: Allowance,
): Promise<LocalOpinion[]> {
  const counted: Entailer = {
    ...model,
    judge(pairs) {
      allowance.pairs -= pairs.length;
      return model.judge(pairs);
    },
  };
  const reconsider = async (statement: Statement, opinion: Opinion): Promise<LocalOpinion> => {
    const { words, form } = statement;
    const isProse = form !== "row" && form !== "header-row" && form !== "code";
    if (opinion.kind !== "claim" || opinion.verdict !== "unsupported" || !isProse) return opinion;
    const noted = (outcome: EntailmentCheck["outcome"]): LocalOpinion => ({
      ...opinion,
      entailment: { model: model.name, outcome },
    });
    if (!readsIt(model, words)) return noted("language");
    if (allowance.failure) return noted("failed");
    if (allowance.pairs < PAIRS_PER_CLAIM) return noted("over-limit");
    // A loose match in another work is too little to call a citation wrong.
    const cited = worksCited(view, statement);
    const mayServe = (work: string): boolean =>
      cited.includes(work) || cited.length + statement.written.length === 0;
    const shown = (passages.get(statement) ?? []).map((pointer) =>
      asShown(
        dossier.exhibitsAt(pointer).filter(({ work, paragraph }) => mayServe(work) && !paragraph.isTable),
      ),
    );
    try {
      const ruling = await checkParaphrase(words, shown, counted);
      return ruling ? { ...noted("judged"), ...ruling } : noted("nothing-close");
    } catch (error) {
      allowance.failure = messageOf(error);
      return noted("failed");
    }
  };
  const opinions: LocalOpinion[] = [];
  for (const { statement, opinion } of cases) opinions.push(await reconsider(statement, opinion));
  return opinions;
}
