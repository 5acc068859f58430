import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { describeBinding } from "../../kernel/library/governance/binding.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { quotationOf, wordsAt } from "../../kernel/proposals/display/quotation.ts";
import { describeArtifact } from "./artifact-file.ts";
import type { Artifact } from "./record.ts";
import type { Review } from "./roles/hostile-reviewer.ts";

export function reviewText(view: LibraryView, draft: Artifact, review: Review, binding: string): string {
  const { objections, discarded, unread } = review;
  return paragraphs(
    `**Hostile review of ${describeArtifact(draft)}**, by ${plain(describeBinding(binding))}: ${count(objections.length, "objection")}. It was told to attack, and its opinion holds nothing up.`,
    ...objections.map(({ severity, against, objection, evidence, remedy }, place) =>
      paragraphs(
        `### Objection ${place + 1}: ${severity}`,
        ...against.map((pointer) => `> ${plain(wordsAt(view, pointer))}`),
        plain(objection),
        ...evidence.map((pointer) => quotationOf(view, pointer)),
        remedy && `*To meet it:* ${plain(remedy)}`,
      ),
    ),
    discarded > 0 &&
      `Left out, for naming no sentence of the draft or for want of room: ${count(discarded, "objection")}.`,
    unread > 0 &&
      `It was not shown the draft's last ${count(unread, "sentence")}. File them as a draft of their own to have them read.`,
  );
}
