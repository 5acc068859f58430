import { html } from "hono/html";
import { count } from "../../../base/core/words.ts";
import { restingOnPictures, VERDICT_WORDS } from "../../../features/verification/text.ts";
import { retractionsAt, staleScore } from "../../../kernel/disclosure/retracted.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { wordsAt } from "../../../kernel/proposals/display/quotation.ts";
import type { Ruling } from "../../../kernel/record/events/agents.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { citation, type Html, passageUrl } from "../layout.ts";

/** It opens by itself only when the score is low, or no longer holds. */
export function scoreChip(view: LibraryView, reply: Turn): Html | "" {
  if (!reply.verified) {
    const checking = view.state.turns.get(reply.answers ?? "")?.owed === "watching";
    return checking ? html`<p class="chip waiting">Checking…</p>` : "";
  }
  const { verification, threshold } = reply.verified;
  const { score, rulings, skipped, unscored, binding, keptTo } = verification;
  const pictures = restingOnPictures(verification);
  if (score === null)
    return html`<p class="meta">${unscored?.cause.startsWith("no-") ? "" : "Not checked. "}${unscored?.message}${pictures && ` ${pictures}.`}</p>`;
  const supported = rulings.filter(({ verdict }) => verdict === "supported").length;
  const stale = staleScore(view, verification);
  const low = score < threshold || stale !== null;
  const checker =
    binding === OFFLINE
      ? "An offline quotation check, which misses paraphrase."
      : `Checked by ${describeBinding(binding)}.`;
  return html`<details class="score ${low ? "low" : ""}" ${low ? "open" : ""}>
  <summary class="chip">${stale ? html`<s>${score}%</s> <b>${stale}</b>` : html`<b>${score}%</b>`} · ${supported} of ${count(rulings.length, "claim")}${keptTo && ` · against only ${count(keptTo.works.length, "work")}`}${pictures && ` · ${pictures}`}</summary>
  <ol>${rulings.map((ruling) => claim(view, ruling))}</ol>
  <p class="meta">${checker}${skipped > 0 ? ` ${skipped} more were not checked.` : ""}</p>
</details>`;
}

function claim(view: LibraryView, { claim, verdict, grounds, evidence }: Ruling): Html {
  const [lost] = retractionsAt(view, evidence);
  return html`<li class="${lost ? "unsupported" : verdict}">
  <b>${VERDICT_WORDS[verdict]}${lost && `, by a source since ${lost.fate}`}</b>
  <a class="claim" href="${passageUrl(evidence[0] ?? claim)}">${wordsAt(view, claim)}</a>
  <span class="meta">${grounds} ${evidence.map((pointer) => html`${citation(view, pointer)} `)}</span>
</li>`;
}
