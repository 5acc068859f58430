import { z } from "zod";
import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { Outcome } from "../engine/form.ts";
import type { Page } from "../engine/page.ts";
import { isPresent } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { callVoices } from "./call.ts";
import { Members } from "./members.ts";
import { type Contribution, hearFrom, soFar } from "./parts.ts";
import { draftIndexChange, faultInIndex, IndexChange, indexWords, showIndexChange } from "./shared-index.ts";

const Closing = z.object({
  agreements: z.array(z.string()).describe("What the voices who spoke do agree on. It may be nothing."),
  advice: z.string().describe("Your own advice to her."),
  ...IndexChange.shape,
});

/** The voices speak in turn, each having heard those before it. The convener closes. */
export async function deliberate(sitting: Sitting): Promise<Outcome> {
  const { number } = sitting.opening;
  const members = await Members.gather(sitting);
  const called = await callVoices(members, "chorus-convene");
  const spoken: Contribution[] = [];
  for (const part of called.parts) {
    const material = [...called.pieces, ...soFar(spoken)];
    spoken.push(await hearFrom(members, part, { step: `speak ${part}`, prompt: "chorus-speak", material }));
  }
  const closing = await members.insist("close", "convener", {
    prompt: "chorus-close",
    shape: Closing,
    material: [...called.pieces, ...soFar(spoken)],
    say: (answer) =>
      paragraphs(
        ...answer.agreements.map((one) => `Agreed: ${one.trim()}`),
        ...indexWords(answer),
        answer.advice,
      ),
    check: (answer) => (answer.advice.trim() ? faultInIndex(answer) : "It must give your advice."),
  });

  const { agreements, advice } = closing.answer;
  const convener = plain(closing.seat.name);
  const against = spoken.filter(({ part, dissents }) => dissents || part === "dissenter");
  const asking = spoken.filter(({ part }) => part === "beginner");
  const others = spoken.filter((one) => !against.includes(one) && !asking.includes(one));
  const unanimous = agreements.some((one) => one.trim()) && isUnanimous(spoken);
  const flag = `The voices agreed in one round, and ${howTested(spoken)}. Agreement that comes so easily may be a shared blind spot.`;

  const page = members.page().heading(`Whom ${closing.seat.name} called, and why`).append(called.page);
  page.heading("Agreements").frame(unanimous && `**Quick unanimity.** ${flag}`);
  page.excerpts(closing, agreements, "None was found.");
  section(page, "Dissent, word for word", against);
  if (against.length === 0) page.heading("Dissent").frame("No voice dissented.");
  section(page, against.length > 0 ? "The other voices" : "The voices", others);
  section(page, `${asking[0]?.heard.seat.name}'s questions, unedited`, asking);
  showIndexChange(page, closing);
  page.heading(`${closing.seat.name}'s advice`);
  page
    .frame(`This is ${convener}'s own view (${page.modelOf(closing)}), and not the chorus's.`)
    .excerpt(closing, advice);
  return {
    result: page,
    files: { "deliberation.md": page, ...voiceFiles(spoken) },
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
