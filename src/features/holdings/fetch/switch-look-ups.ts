import { describeActor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { readSettings } from "../../../kernel/library/governance/files.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { settleMain } from "../../../kernel/proposals/landings.ts";
import { rewriteWarning } from "../../../kernel/proposals/rewritten-main.ts";

const SETTINGS = "carrel.yml";
const SETTING = /^(["']?look-ups["']?:[ \t]*)\w+/m;
const MOST_ATTEMPTS = 20;

/** On a forge, or under the two-person rule, a change to the rules is not hers alone to make from here. */
export function maySwitchLookUps({ forge, main }: LibraryView): boolean {
  return !forge && !main.rules.settings()["two-person"];
}

/** Makes the commit to carrel.yml that she could make herself. It does nothing if the setting is so already. */
export async function switchLookUps({ library, administrator }: Session, on: boolean): Promise<void> {
  const { repository, home, main, machine, state } = library;
  const byHand = `Have \`look-ups: ${on}\` put in ${SETTINGS}.`;
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    if (main.rules.settings()["look-ups"] === on) return;
    if (!administrator || !maySwitchLookUps(library))
      throw new CarrelError("not-allowed", "This library's rules cannot be changed from here.", byHand);
    if (library.mainIsRewritten)
      throw new CarrelError("conflict", "Look-ups were not switched.", rewriteWarning(library));
    const parent = main.commit;
    const text = (await repository.read(parent, SETTINGS))?.toString() ?? "";
    const content = Buffer.from(
      SETTING.test(text) ? text.replace(SETTING, `$1${on}`) : `${text.trimEnd()}\nlook-ups: ${on}\n`,
    );
    if (readSettings(state.features, content)?.["look-ups"] !== on)
      throw new CarrelError("bad-governance", `Carrel cannot change ${SETTINGS} as it is written.`, byHand);
    const commit = await repository.commit({
      parents: [parent],
      files: [{ path: SETTINGS, content }],
      subject: `Switch look-ups ${on ? "on" : "off"}`,
      actor: describeActor(administrator.actor),
      reason: "It was asked for in the workbench",
      at: timestamp(machine.now()),
    });
    const landed = await home.advance("main", parent, commit);
    await library.refresh();
    if (landed) return settleMain(library, null);
  }
  throw new CarrelError("busy", "Others keep changing main.", "Try again in a minute.");
}
