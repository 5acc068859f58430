import type { FeatureList } from "../feature-list.ts";
import type { LibraryView } from "../library/view.ts";

/** How a slash command is written, without the means to run it. This is all that a role is told. */
export interface CommandForm {
  name: string;
  /** What to write after the name, as `/help` shows it. */
  takes: string;
  does: string;
  /** It is refused before it runs, unless an administrator wrote it. Without this, anyone who may write to the library may use it. */
  needs?: "administrator";
  /** The arguments with which it only reads, and is open to all. */
  anyoneMay?: RegExp;
  /** It records only its own answer, so it counts in an edited comment, as a question does. */
  asks?: true;
}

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
