import { misuse } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import { type SlashCommand, splitFirst, whereToDecide } from "../../kernel/operations/slash-command.ts";
import { prepareComparison } from "./comparison.ts";
import { migrationStanding } from "./standing.ts";
import { draftAbandonment, prepareBeginning, targetNamed } from "./steps.ts";
import { comparisonText, standingText } from "./text.ts";

export const migrateInTurn: SlashCommand = {
  name: "migrate",
  takes: "[FORMAT COMPARISONS REASON|abandon REASON]",
  does: "moves the map to another file format, or says where that stands",
  needs: "administrator",
  anyoneMay: /^$/,
  async run({ worker: { library, progress }, argument, administrator }) {
    const [word, rest] = splitFirst(argument);
    if (!word) {
      const standing = migrationStanding(library);
      return paragraphs(
        standingText(standing, "/migrate"),
        standing.waiting &&
          `Its next step waits for you in ${proposalName(library, standing.waiting.proposal)}.`,
      );
    }
    const decider = await administrator();
    if (word.toLowerCase() === "abandon") {
      if (!rest) throw misuse(migrateInTurn, "The reason is missing.");
      return (draft) =>
        `Abandoning it needs a merge. ${whereToDecide(library, draftAbandonment(draft, library, decider, rest))}`;
    }
    const to = targetNamed(word);
    if (library.main.rules.formats().beside?.renderer === to.id) {
      const compare = await prepareComparison(library, decider, progress);
      return (draft) => {
        const comparison = compare(draft);
        const { proposal } = comparison;
        return paragraphs(
          comparisonText(comparison),
          proposal && `The next step is to ${proposal.step}. ${whereToDecide(library, proposal.number)}`,
        );
      };
    }
    const [number, reason] = splitFirst(rest);
    if (!/^\d+$/.test(number) || !reason)
      throw misuse(migrateInTurn, "Say how many comparisons must be clean in a row, and why you migrate.");
    const comparisons = Number(number);
    const begin = await prepareBeginning(library, decider, { to, comparisons, reason, progress });
    return (draft) =>
      `On a clone, the map came through ${to.id} the same. ${whereToDecide(library, begin(draft))}`;
  },
};
