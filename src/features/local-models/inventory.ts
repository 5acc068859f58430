import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../../base/core/machine.ts";
import { type Card, cardIn } from "../../base/local-models/card.ts";
import { damageIn } from "../../base/local-models/files.ts";
import { modelsFolder } from "../../base/local-models/installed.ts";
import { MODEL_TASKS, type ModelTask } from "../../base/local-models/models.ts";
import { cardOf, PINS, type PinnedModel, type Pins } from "../../base/local-models/pins.ts";
import { isSoundRuntime, unsupported } from "../../base/local-models/runtime.ts";

export type Part = ModelTask | "runtime";

/** A model or the runtime, whether it is here or only on offer. */
export interface Listed {
  part: Part;
  name: string;
  state: "installed" | "damaged" | "available";
  /** Of the download. */
  bytes: number;
  /** Null for her own export. */
  licence: string | null;
  pinned: boolean;
  multilingual: boolean;
  sha256: string | null;
  damage: string | null;
}

export interface Inventory {
  folder: string;
  /** Why no model can run on this machine. */
  unsupported: string | null;
  models: Listed[];
}

export function pinsOf(machine: Machine): Pins {
  return machine.pins ?? PINS;
}

export function pinOf({ models }: Pins, card: Card | null): PinnedModel | undefined {
  return models.find(
    ({ weights, tokenizer }) =>
      weights.sha256 === card?.sha256 && tokenizer.sha256 === (card.tokenizer ?? tokenizer.sha256),
  );
}

export function offered(pin: PinnedModel): Listed {
  const { name, sha256, multilingual } = cardOf(pin);
  const bytes = pin.weights.bytes + pin.tokenizer.bytes;
  return {
    part: pin.task,
    name,
    state: "available",
    bytes,
    licence: pin.licence,
    pinned: true,
    multilingual,
    sha256,
    damage: null,
  };
}

export function offeredRuntime({ runtime: { version, licence, packages } }: Pins): Listed {
  const bytes = Object.values(packages).reduce((sum, one) => sum + one.bytes, 0);
  const name = `ONNX Runtime ${version}`;
  return {
    part: "runtime",
    name,
    state: "available",
    bytes,
    licence,
    pinned: true,
    multilingual: false,
    sha256: null,
    damage: null,
  };
}

/** It reads every installed file, to hold it against its hash. */
export async function inventory(machine: Machine): Promise<Inventory> {
  const [folder, pins] = [modelsFolder(machine), pinsOf(machine)];
  const models: Listed[] = [];
  for (const task of MODEL_TASKS) {
    const here = existsSync(join(folder, task)) ? [await installed(pins, join(folder, task), task)] : [];
    const others = pins.models.filter((pin) => pin.task === task && pin.weights.sha256 !== here[0]?.sha256);
    models.push(...here, ...others.map(offered));
  }
  const runtime = offeredRuntime(pins);
  const isThere = existsSync(join(folder, "runtime"));
  if (await isSoundRuntime(join(folder, "runtime"), pins.runtime)) runtime.state = "installed";
  else if (isThere || models.some(({ state }) => state !== "available")) {
    runtime.state = "damaged";
    runtime.damage = isThere ? "its files are not those pinned for this machine" : "it is missing";
  }
  return { folder, unsupported: unsupported(pins.runtime), models: [...models, runtime] };
}

async function installed(pins: Pins, folder: string, part: ModelTask): Promise<Listed> {
  const card = cardIn(folder);
  const damage = card ? await damageIn(folder, card) : "its model.json cannot be read";
  const state = damage ? "damaged" : "installed";
  const pin = pinOf(pins, card);
  if (pin) return { ...offered(pin), state, damage };
  const sizeOf = (file: string): number => statSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0;
  const { name = "unknown", sha256 = null, multilingual = false } = card ?? {};
  const bytes = sizeOf("model.onnx") + sizeOf("tokenizer.json");
  return { part, name, state, bytes, licence: null, pinned: false, multilingual, sha256, damage };
}
