import type { Machine } from "../../../base/core/machine.ts";
import { series } from "../../../base/core/words.ts";
import { MEND_MODELS } from "../../../base/local-models/installed.ts";
import { MODEL_TASKS } from "../../../base/local-models/models.ts";
import { inventory } from "../../local-models/inventory.ts";
import { modelsOffer, PART_NAMES } from "../../local-models/text.ts";
import { type Diagnosis, fault, ok, warning } from "./examination.ts";

/** Carrel works without the local models, so to have none is no fault. */
export async function localModelsCheck(machine: Machine): Promise<Diagnosis> {
  const { unsupported, models } = await inventory(machine);
  const damaged = models
    .filter(({ damage }) => damage)
    .map(({ part, damage }) => `The local ${PART_NAMES[part]} is damaged: ${damage}.`);
  if (unsupported)
    return damaged.length > 0 ? fault(unsupported, "Run `carrel models remove`.") : ok(unsupported);
  if (damaged.length > 0) return fault(damaged.join(" "), MEND_MODELS);
  const offer = modelsOffer(machine);
  if (offer) return ok(`No local model is installed. ${offer} To have them, run \`carrel models install\`.`);
  const here = models.filter(({ state }) => state === "installed");
  const missing = MODEL_TASKS.filter((task) => !here.some(({ part }) => part === task));
  if (missing.length > 0)
    return warning(
      `This machine lacks the local ${series(missing.map((task) => PART_NAMES[task]))}.`,
      "Run `carrel models install`.",
    );
  return ok(
    `The local models are sound: ${series(here.map(({ name, pinned }) => (pinned ? name : `${name} (not pinned)`)))}.`,
  );
}
