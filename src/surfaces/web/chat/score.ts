import { html } from "hono/html";
import { count } from "../../../base/core/words.ts";
import {
  entailmentWords,
  offlineChecker,
  secondOpinionWords,
} from "../../../features/verification/kind-of-check.ts";
import {
  claimsTally,
  isFault,
  isUpheld,
  othersTally,
  verdictWords,
} from "../../../features/verification/tally.ts";
import { groundsOf, passagesShown } from "../../../features/verification/text.ts";
import { retractionsAt, staleScore } from "../../../kernel/disclosure/retracted.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { wordsAt } from "../../../kernel/proposals/display/quotation.ts";
import type { OtherSentence, Ruling, Verification } from "../../../kernel/record/events/agents.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { citation, type Html, passageUrl, quotation } from "../layout.ts";
import { inWords } from "../ways/mentions.ts";

const OTHER_WORDS = { general: "Not from your holdings", picture: "Read from a picture" };

/** It opens by itself when there is a fault, or the score is low or no longer holds. */
export function scoreChip(view: LibraryView, reply: Turn, isBusy: boolean): Html | "" {
  if (!reply.verified) {
    const checking = isBusy && view.state.turns.get(reply.answers ?? "")?.owed === "watching";
    return checking ? html`<p class="chip waiting">Checking…</p>` : "";
  }
  const { verification, threshold } = reply.verified;
  const { score, rulings, others = [], unscored, binding, keptTo } = verification;
  const faults = rulings.filter((ruling) => isFault(ruling, verification));
  const besides = [
    ...othersTally(verification),
    ...(keptTo ? [`against only ${count(keptTo.works.length, "work")}`] : []),
  ];
  const why =
    unscored && `${unscored.cause.startsWith("no-") ? "" : "Not checked. "}${inWords(unscored.message)}`;
  if (why && faults.length === 0) return html`<p class="meta">${[why, ...besides].join(" · ")}</p>`;
  const stale = staleScore(view, verification);
  const low =
    faults.length > 0 ||
    rulings.some(({ secondOpinion }) => secondOpinion) ||
    (score ?? 0) < threshold ||
    stale !== null;
  const figure = stale ? html`<s>${score}%</s> <b>${stale}</b>` : html`<b>${score}%</b>`;
  const checker =
    binding === OFFLINE ? `An ${offlineChecker(rulings)}.` : `Checked by ${describeBinding(binding)}.`;
  const listed = [...faults, ...rulings.filter((ruling) => !faults.includes(ruling))];
  return html`<details class="score ${low ? "low" : ""}" ${low ? "open" : ""}>
  <summary class="chip">${why ?? html`${figure} · ${claimsTally(verification)}`}${besides.map((part) => ` · ${part}`)}</summary>
  <ol>${listed.map((ruling) => claim(view, ruling, verification))}${others.map((one) => other(view, one))}</ol>
  <p class="meta">${checker}</p>
</details>`;
}

function claim(view: LibraryView, ruling: Ruling, verification: Verification): Html {
  const { claim, verdict, evidence } = ruling;
  const [lost] = retractionsAt(view, evidence);
  const quoted = isFault(ruling, verification) ? passagesShown(ruling) : [];
  return html`<li class="${lost || (verdict === "supported" && !isUpheld(ruling)) ? "unsupported" : verdict}">
  <b>${verdictWords(ruling, verification.binding)}${lost && `, by a source since ${lost.fate}`}</b>
  <a class="claim" href="${passageUrl(evidence[0] ?? claim)}">${wordsAt(view, claim)}</a>
  <span class="meta">${[groundsOf(view, ruling), entailmentWords(ruling)].filter(Boolean).join(" ")} ${evidence.slice(quoted.length).map((pointer) => html`${citation(view, pointer)} `)}</span>
  ${quoted.map((pointer) => quotation(view, pointer, wordsAt(view, pointer)))}${dissent(view, ruling)}
</li>`;
}

function dissent(view: LibraryView, ruling: Ruling): Html | "" {
  const [pointer] = ruling.secondOpinion?.evidence ?? [];
  if (!pointer) return "";
  return html`<p class="meta">${secondOpinionWords(ruling)}</p>${quotation(view, pointer, wordsAt(view, pointer))}`;
}

function other(view: LibraryView, { claim, kind }: OtherSentence): Html | "" {
  if (kind === "none") return "";
  return html`<li><b>${OTHER_WORDS[kind]}</b> <a class="claim" href="${passageUrl(claim)}">${wordsAt(view, claim)}</a></li>`;
}
