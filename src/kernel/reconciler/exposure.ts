import { CarrelError } from "../../base/core/errors.ts";
import { readSettings } from "../library/governance/files.ts";
import type { Library } from "../library/library.ts";
import { type ForgeLink, settleMain } from "../proposals/landings.ts";

/** Whether anyone at all could read the record, without an administrator's having said that they may. */
export async function isExposed(library: Library, link: ForgeLink): Promise<boolean> {
  const allowed = (): boolean => library.main.rules.settings()["allow-public"];
  if (allowed() || !(await link.forge.isPublic())) return false;
  // Her consent may be on its way: it counts once its landing has been judged.
  const newest = await library.repository.read(library.home.tip("main") ?? "", "carrel.yml");
  if (readSettings(library.state.features, newest)?.["allow-public"]) await settleMain(library, link);
  return !allowed();
}

export function exposure(): CarrelError {
  return new CarrelError(
    "not-allowed",
    "The repository is public, so Carrel records and answers nothing.",
    "Make it private, or set allow-public: true in carrel.yml.",
  );
}
