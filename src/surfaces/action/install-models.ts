import { appendFileSync } from "node:fs";
import { messageOf } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { installModels } from "../../features/local-models/install.ts";
import { outcomeText } from "../../features/local-models/text.ts";

/**
 * Installs the local models where the library has asked for them, unless the cache has brought them. Returns what
 * went wrong, for a warning: the library is attended all the same.
 */
export async function installAskedModels(
  machine: Machine,
  log: (message: string) => void,
): Promise<string | null> {
  const { "INPUT_LOCAL-MODELS": input = "", GITHUB_OUTPUT: outputs } = machine.env;
  const choice = input.trim().toLowerCase();
  if (!choice) return null;
  if (choice !== "english" && choice !== "multilingual")
    return "No local model was installed. Set the variable CARREL_LOCAL_MODELS to english or multilingual, or delete it.";
  try {
    const call = { machine, progress: () => {}, tell: log };
    const { failed } = await installModels(call, { multilingual: choice === "multilingual" });
    if (failed.length > 0) return outcomeText({ added: [], failed, notes: [] });
  } catch (error) {
    return `The local models were not installed. ${messageOf(error)}`;
  }
  log("The local models are ready.");
  // A cache cannot be changed once it is saved, so the workflow saves only a whole set.
  if (outputs) appendFileSync(outputs, "local-models=ready\n");
  return null;
}
