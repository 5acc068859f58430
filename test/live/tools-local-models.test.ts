import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { localModels } from "../../src/base/local-models/installed.ts";
import { PINS } from "../../src/base/local-models/pins.ts";
import { installModels } from "../../src/features/local-models/install.ts";
import { folder } from "../base/git/scratch.ts";

const CARREL = fileURLToPath(new URL("../../bin/carrel.js", import.meta.url));

test("the published embedding model and runtime install and run, and the built command takes them from a folder", async () => {
  const env = { ...process.env, CARREL_HOME: folder(), CARREL_MODELS: folder() };
  const machine = { env, now: () => new Date(), pins: { ...PINS, models: PINS.models.slice(0, 1) } };
  const { added, failed } = await installModels({ machine, progress: () => {}, tell: () => {} }, {});
  expect({ added, failed }).toEqual({ added: ["runtime", "embedding"], failed: [] });

  const texts = ["Coffee keeps people awake.", "Caffeine delays sleep.", "The harbour froze in January."];
  const [text = [], ...others] = (await localModels(machine).embedding?.embed(texts, "passages")) ?? [];
  const [alike, unrelated] = others.map((other) =>
    other.reduce((sum, part, i) => sum + part * (text[i] ?? 0), 0),
  );
  expect(text).toHaveLength(384);
  expect(alike).toBeGreaterThan(0.5);
  expect(unrelated).toBeLessThan(0.2);

  const built = spawnSync(process.execPath, [CARREL, "models", "install", env.CARREL_MODELS], {
    env: { CARREL_HOME: folder() },
    encoding: "utf8",
  });
  expect(built.stdout + built.stderr).toContain(
    "Installed the runtime and embedding model. Each model was run once",
  );
}, 600_000);
