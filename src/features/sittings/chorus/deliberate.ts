import { z } from "zod";
import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { Outcome } from "../engine/form.ts";
import { writtenUp } from "../engine/half-page.ts";
import type { Page } from "../engine/page.ts";
import { isPresent } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { synthesis } from "../engine/synthesis.ts";
import { callVoices } from "./call.ts";
import { Members } from "./members.ts";
import { type Contribution, hearApart, soFar } from "./parts.ts";
import { draftIndexChange, faultInIndex, IndexChange, indexWords, showIndexChange } from "./shared-index.ts";

const Closing = z.object({
  agreements: z.array(z.string()).describe("What the voices who spoke do agree on. It may be nothing."),
  ...IndexChange.shape,
});

/** The voices answer unseen by each other, so that their errors are their own. Only then does the convener weigh them. */
export async function deliberate(sitting: Sitting): Promise<Outcome> {
  const { number } = sitting.opening;
  const members = await Members.gather(sitting);
  const called = await callVoices(members, "chorus-convene");
  const spoken = await hearApart(members, called.parts, { prompt: "chorus-speak", material: called.pieces });
  const bench = { heard: spoken.map(({ heard }) => heard), uncalled: called.uncalled };
  const closing = await members.insist(
    "close",
    "convener",
    synthesis(sitting, bench, "your own answer and advice to her, having weighed the voices.", {
      prompt: "chorus-close",
      shape: Closing,
      material: [...called.pieces, ...soFar(spoken)],
      say: (answer) =>
        paragraphs(...answer.agreements.map((one) => `Agreed: ${one.trim()}`), ...indexWords(answer)),
      check: faultInIndex,
    }),
  );

  const { agreements } = closing.answer;
  const against = spoken.filter(({ part, dissents }) => dissents || part === "dissenter");
  const asking = spoken.filter(({ part }) => part === "beginner");
  const others = spoken.filter((one) => !against.includes(one) && !asking.includes(one));
  const unanimous = agreements.some((one) => one.trim()) && isUnanimous(spoken);
  const flag = `The voices agreed in one round, and ${howTested(spoken)}. Agreement that comes so easily may be a shared blind spot.`;

  const page = members.page().heading(`Whom ${closing.seat.name} called, and why`).append(called.page);
  page.heading("Agreements").excerpts(closing, agreements, "None was found.");
  section(page, "Dissent, word for word", against);
  if (against.length === 0) page.heading("Dissent").frame("No voice dissented.");
  section(page, against.length > 0 ? "The other voices" : "The voices", others);
  section(page, `${asking[0]?.heard.seat.name}'s questions, unedited`, asking);
  showIndexChange(page, closing);
  const own = `The answer is ${plain(closing.seat.name)}'s own view, and not the chorus's.`;
  return {
    ...writtenUp(sitting, {
      bench,
      gist: closing,
      notices: [own, members.warning, unanimous && `**Quick unanimity.** ${flag}`],
      dissents: spoken.flatMap(({ apart }) => apart),
      minutes: page,
    }),
    files: voiceFiles(spoken),
    facts: { ...members.facts, unanimous },
    findings: unanimous ? [{ kind: "quick-unanimity", message: `Sitting ${number}: ${flag}` }] : [],
    draft: (draft) => draftIndexChange(draft, number, members.index, closing),
  };
}

export function voiceFiles(spoken: Contribution[]): Record<string, Page> {
  return Object.fromEntries(spoken.map(({ heard, page }) => [`voices/${heard.seat.id}.md`, page]));
}

/** Each voice says for itself whether it dissents. The beginner takes no side, and one voice alone is no unanimity. */
function isUnanimous(spoken: Contribution[]): boolean {
  const sides = spoken.filter(({ part, heard }) => part !== "beginner" && isPresent(heard));
  return sides.length > 1 && sides.every(({ dissents }) => !dissents);
}

function howTested(spoken: Contribution[]): string {
  return spoken.some(({ part, heard }) => part === "dissenter" && isPresent(heard))
    ? "even the voice that made the case against did not hold to it"
    : "nobody made the case against";
}

function section(page: Page, heading: string, contributions: Contribution[]): void {
  if (contributions.length > 0) page.heading(heading);
  page.append(...contributions.map((contribution) => contribution.page));
}
