import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CarrelError, systemCode } from "../../base/core/errors.ts";
import { jsonFile } from "../../base/core/hash.ts";
import type { Machine } from "../../base/core/machine.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { tryLock, unlock } from "../../base/git/pid-lock.ts";
import { cardIn } from "../../base/local-models/card.ts";
import { damageIn, replaceFolder } from "../../base/local-models/files.ts";
import { fetchPinned, hubOf } from "../../base/local-models/hub.ts";
import { modelsFolder } from "../../base/local-models/installed.ts";
import { MODEL_TASKS, type ModelTask } from "../../base/local-models/models.ts";
import { cardOf, type PinnedModel } from "../../base/local-models/pins.ts";
import { copyRuntime, installRuntime, isSoundRuntime } from "../../base/local-models/runtime.ts";
import { tryModel } from "../../base/local-models/trial.ts";
import { type Brought, readFolder } from "./folder.ts";
import { type Inventory, inventory, offered, offeredRuntime, type Part, pinsOf } from "./inventory.ts";
import { megabytes, planText } from "./text.ts";

export interface Installing {
  machine: Machine;
  progress(message: string, share?: number): void;
  /** Markdown, before anything is downloaded. */
  tell(markdown: string): void;
}

export interface Installed extends Inventory {
  added: Part[];
  failed: { part: Part; message: string }[];
  notes: string[];
}

/** Leaves alone what is sound, and mends what is not. One model's failure does not keep the others out. */
export function installModels(
  call: Installing,
  { folder, multilingual }: { folder?: string | undefined; multilingual?: boolean | undefined },
): Promise<Installed> {
  const { machine } = call;
  const [root, pins] = [modelsFolder(machine), pinsOf(machine)];
  return alone(root, async () => {
    const before = await inventory(machine);
    if (before.unsupported)
      throw new CarrelError("model-failed", before.unsupported, "All the rest of Carrel works without them.");
    const given = folder === undefined ? null : await readFolder(folder, pins, multilingual ?? false);
    if (given?.models.length === 0)
      throw new CarrelError(
        "bad-input",
        ["That folder holds no model.", ...given.notes].join(" "),
        "It may hold the pinned files, a copy of another machine's models, or an export: config.json, tokenizer.json and model.onnx.",
      );
    const outcome: Omit<Installed, keyof Inventory> = { added: [], failed: [], notes: given?.notes ?? [] };
    const wanted = given
      ? []
      : MODEL_TASKS.flatMap((task) => wantedFor(machine, before, task, multilingual, outcome.failed));
    const lacksRuntime = before.models.some(({ part, state }) => part === "runtime" && state !== "installed");
    if (wanted.length > 0)
      call.tell(
        planText(
          [...wanted.map(offered), ...(lacksRuntime ? [offeredRuntime(pins)] : [])],
          hubOf(machine).host,
        ),
      );
    if (lacksRuntime) {
      await addRuntime(call, folder, given?.files ?? []);
      outcome.added.push("runtime");
    }
    for (const model of [...wanted, ...(given?.models ?? [])]) {
      try {
        await ("card" in model ? place(call, model) : download(call, model));
        outcome.added.push(model.task);
      } catch (error) {
        const known = explained(error, root);
        if (!(known instanceof CarrelError)) throw known;
        outcome.failed.push({ part: model.task, message: known.message });
      }
    }
    return outcome.added.length > 0
      ? { ...(await inventory(machine)), ...outcome }
      : { ...before, ...outcome };
  });
}

/** Her earlier choice stands, be it the multilingual model or her own export, unless she now makes another. */
function wantedFor(
  machine: Machine,
  { folder, models }: Inventory,
  task: ModelTask,
  multilingual: boolean | undefined,
  failed: Installed["failed"],
): PinnedModel[] {
  const choices = pinsOf(machine).models.filter((pin) => pin.task === task);
  const here = models.find(({ part, state }) => part === task && state !== "available");
  const languages = multilingual ?? here?.multilingual ?? false;
  const pin = choices.find((one) => one.multilingual === languages) ?? choices[0];
  const card = cardIn(join(folder, task));
  const isReplaced = choices.length > 1 && languages !== here?.multilingual;
  if (card && !card.repository && !here?.pinned && !isReplaced) {
    const message = `Your own export is damaged (${here?.damage}). Install it again from its folder, or first run \`carrel models remove ${task}\`.`;
    if (here?.damage) failed.push({ part: task, message });
    return [];
  }
  return !pin || (here?.state === "installed" && here.sha256 === pin.weights.sha256) ? [] : [pin];
}

async function addRuntime(
  { machine, progress }: Installing,
  folder: string | undefined,
  files: string[],
): Promise<void> {
  const [runtime, pins] = [join(modelsFolder(machine), "runtime"), pinsOf(machine)];
  const { name, bytes } = offeredRuntime(pins);
  const copies = folder ? [".", ...readdirSync(folder)].map((under) => join(folder, under, "runtime")) : [];
  for (const copy of copies) if (await isSoundRuntime(copy, pins.runtime)) return copyRuntime(copy, runtime);
  // npm tells nothing until it is done.
  const began = Date.now();
  const show = (): void =>
    progress(`Getting ${name}, ${megabytes(bytes)}: ${Math.round((Date.now() - began) / 1000)} s`);
  const ticking = setInterval(show, 1000);
  show();
  await installRuntime(machine, pins.runtime, runtime, files).finally(() => clearInterval(ticking));
}

async function download(call: Installing, pin: PinnedModel): Promise<void> {
  const { name, bytes } = offered(pin);
  const folder = join(modelsFolder(call.machine), `${pin.task}.download`);
  let shown = "";
  const show = (arrived: number): void => {
    const words = `Downloading ${name}: ${megabytes(arrived)} of ${megabytes(bytes)}`;
    if (words !== shown) call.progress(words, arrived / bytes);
    shown = words;
  };
  const weights = await fetchPinned(call.machine, pin, pin.weights, folder, show);
  const tokenizer = await fetchPinned(call.machine, pin, pin.tokenizer, folder, (more) =>
    show(pin.weights.bytes + more),
  );
  await place(call, { task: pin.task, card: cardOf(pin), weights, tokenizer });
  rmSync(folder, { recursive: true });
}

function place(
  { machine, progress }: Installing,
  { task, card, weights, tokenizer }: Brought,
): Promise<void> {
  const root = modelsFolder(machine);
  return replaceFolder(join(root, task), async (staged) => {
    progress(`Trying ${card.name}`);
    mkdirSync(staged);
    copyFileSync(weights, join(staged, "model.onnx"));
    if (existsSync(tokenizer)) copyFileSync(tokenizer, join(staged, "tokenizer.json"));
    writeFileSync(join(staged, "model.json"), jsonFile(card));
    const damage = await damageIn(staged, card);
    if (damage)
      throw new CarrelError(
        "bad-input",
        `The copy is damaged: ${damage}.`,
        "Copy it into that folder again.",
      );
    await tryModel(join(root, "runtime"), staged, task, card);
  });
}

/** Removes only what Carrel put there, since the folder may be one of hers. The runtime goes with the last model. */
export function removeModels(machine: Machine, only: ModelTask | undefined): Promise<{ removed: Part[] }> {
  const root = modelsFolder(machine);
  return alone(root, async () => {
    const tasks = only ? [only] : MODEL_TASKS;
    const isLast = MODEL_TASKS.every((task) => tasks.includes(task) || !existsSync(join(root, task)));
    const parts: Part[] = isLast ? [...tasks, "runtime"] : [...tasks];
    const removed = parts.filter((part) => existsSync(join(root, part)));
    for (const part of parts)
      for (const ending of ["", ".download", ".new", ".old"])
        rmSync(join(root, part + ending), { recursive: true, force: true });
    return { removed };
  });
}

async function alone<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  const lock = join(root, "install.lock");
  try {
    if (!tryLock(lock))
      throw new CarrelError(
        "busy",
        "The models are being installed already.",
        "Let that finish, then try again.",
      );
    return await work().finally(() => unlock(lock));
  } catch (error) {
    throw explained(error, root);
  }
}

function explained(error: unknown, root: string): unknown {
  const code = systemCode(error) ?? "";
  const elsewhere = "or set CARREL_MODELS to another folder, and install again.";
  if (["ENOSPC", "EDQUOT"].includes(code))
    return new CarrelError(
      "model-failed",
      `The disk that holds ${plain(root)} is full.`,
      `Make room, ${elsewhere}`,
    );
  if (["EACCES", "EPERM", "EROFS", "ENOTDIR", "EEXIST"].includes(code) && error instanceof Error)
    return new CarrelError(
      "model-failed",
      `A file or folder cannot be used (${plain(error.message)}).`,
      `Mend that, ${elsewhere}`,
    );
  return error;
}
