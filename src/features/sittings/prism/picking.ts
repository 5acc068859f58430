import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Asked, HowMany } from "../engine/form.ts";
import { Page } from "../engine/page.ts";
import { listIn } from "../engine/request.ts";
import type { Sitting } from "../engine/sitting.ts";
import { type Lens, lensesFor, lensOf } from "../lenses/lens-file.ts";
import { keeperOf, rackShown } from "./rack.ts";

function inWords({ least, most }: HowMany): string {
  return least === most ? count(most, "lens", "lenses") : `${least} to ${most} lenses`;
}

/** The lenses that she named, or null when she left it to the keeper. */
export function namedLenses(view: LibraryView, settings: Asked["settings"], wanted: HowMany): Lens[] | null {
  const rack = lensesFor(view, "prism");
  const names = [...listIn(settings.lens), ...listIn(settings.lenses)];
  const refuse = (happened: string): never => {
    throw new CarrelError("usage", happened, "`/lenses` lists the rack.");
  };
  if (rack.length < wanted.least) refuse(`This takes ${inWords(wanted)}, and the rack has ${rack.length}.`);
  if (names.length === 0) return null;
  const repeated = names.find((name, place) => names.indexOf(name) < place);
  if (repeated) refuse(`${code(repeated)} is named twice, and a lens can read only once.`);
  if (names.length < wanted.least || names.length > wanted.most)
    refuse(
      `This takes ${inWords(wanted)}, and you named ${names.length}.${names.length === 1 ? " For one alone, write `/prism deep-cut lens=NAME`." : ""}`,
    );
  return names.map(
    (name) =>
      rack.find(({ id }) => id === name) ??
      refuse(`The rack has no lens ${code(name)}, only ${series(rack.map(({ id }) => id))}.`),
  );
}

/** Hers if she named them, and otherwise the keeper's. The page says which, and why. */
export async function pickLenses(sitting: Sitting, wanted: HowMany): Promise<{ lenses: Lens[]; page: Page }> {
  const { view, opening } = sitting;
  const page = new Page(view);
  const named = namedLenses(view, opening.settings, wanted);
  if (named)
    return { lenses: named, page: page.frame(`You chose ${series(named.map(({ id }) => `**${id}**`))}.`) };

  const Pick = z.object({ lens: z.enum(lensesFor(view, "prism").map(({ id }) => id)), why: z.string() });
  const said = await sitting.insist("pick", keeperOf(view), {
    prompt: "prism-pick",
    clerical: true,
    shape: z.object({ picks: z.array(Pick) }),
    material: [rackShown(view), `Pick ${inWords(wanted)}.\n`],
    check({ picks }) {
      const distinct = new Set(picks.map(({ lens }) => lens)).size;
      const fits = distinct === picks.length && distinct >= wanted.least && distinct <= wanted.most;
      if (!fits) return `Pick ${inWords(wanted)}, and none twice.`;
      return picks.every(({ why }) => why.trim()) ? null : "Give a reason for each.";
    },
    say: ({ picks }) => paragraphs(...picks.map(({ lens, why }) => `**${lens}**: ${why.trim()}`)),
  });
  page.frame(`${plain(said.seat.name)} (${page.modelOf(said)}) chose:`).excerpt(said);
  return { lenses: said.answer.picks.map(({ lens }) => lensOf(view.main.rules, lens)), page };
}
