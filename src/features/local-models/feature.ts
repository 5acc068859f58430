import { resolve } from "node:path";
import { z } from "zod";
import { series } from "../../base/core/words.ts";
import { MODEL_TASKS } from "../../base/local-models/models.ts";
import type { Feature } from "../../kernel/feature.ts";
import { NO_INPUT, operation } from "../../kernel/operations/operation.ts";
import { installModels, removeModels } from "./install.ts";
import { inventory } from "./inventory.ts";
import { installedText, listText, PART_NAMES } from "./text.ts";

const list = operation({
  name: "models list",
  does: "lists the local models that are installed or on offer, with their sizes and licences",
  returns:
    "`{folder, unsupported, models: [{part, name, state, bytes, licence, pinned, multilingual, sha256, damage}]}`",
  needs: "machine",
  input: NO_INPUT,
  run: ({ machine }) => inventory(machine),
  text: (listed) => listText(listed),
  on: { cli: { isDefault: true } },
});

const install = operation({
  name: "models install",
  does: "downloads three small models that find and check by meaning on this machine, or mends them",
  returns: "as `models list`, with `{added, failed: [{part, message}], notes}`",
  needs: "machine",
  input: z.object({
    folder: z.string().optional().describe("take the models from here, and not from the hub"),
    multilingual: z.boolean().optional().describe("search by meaning in other languages too"),
  }),
  run: (call, { folder, multilingual }) =>
    installModels(call, {
      folder: folder === undefined ? undefined : resolve(call.cwd, folder),
      multilingual,
    }),
  text: (installed) => installedText(installed),
  exit: ({ failed }) => (failed.length > 0 ? 1 : 0),
  on: { cli: { usage: "[folder] --multilingual" } },
});

const remove = operation({
  name: "models remove",
  does: "removes the local models from this machine, or one of them",
  returns: "`{removed}`",
  needs: "machine",
  input: z.object({ model: z.enum(MODEL_TASKS).optional() }),
  run: ({ machine }, { model }) => removeModels(machine, model),
  text: ({ removed }) =>
    removed.length > 0
      ? `Removed the ${series(removed.map((part) => PART_NAMES[part]))}.`
      : "There was nothing to remove.",
  on: { cli: { usage: "[model]" } },
});

/** Puts the local models on this machine. What uses them asks `base/local-models`. */
export default { operations: [list, install, remove] } satisfies Feature;
