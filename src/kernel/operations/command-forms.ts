import type { FeatureList } from "../feature-list.ts";
import type { LibraryView } from "../library/view.ts";
import type { SlashCommand } from "./slash-command.ts";

/** How a slash command is written, without the means to run it. This is all that a role is told. */
export type CommandForm = Omit<SlashCommand, "run">;

export function commandFormsOf({ state }: Pick<LibraryView, "state">): CommandForm[] {
  return state.features.derive(commandForms);
}

function commandForms(features: FeatureList): CommandForm[] {
  return features.all("operations").flatMap((one): CommandForm | [] => {
    if (!("on" in one)) {
      const { run: _, ...form } = one;
      return form;
    }
    const { slash } = one.on;
    return slash ? { name: slash.name ?? one.name, takes: slash.takes ?? "", does: one.does } : [];
  });
}

export function helpLine({ name, takes, does }: CommandForm): string {
  return `- \`${`/${name} ${takes}`.trim()}\` ${does}`;
}
