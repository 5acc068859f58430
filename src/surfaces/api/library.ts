import { resolve } from "node:path";
import { CarrelError } from "../../base/core/errors.ts";
import { THIS_MACHINE } from "../../base/core/machine.ts";
import { FEATURES, runtimeOn } from "../../features.ts";
import type { Runtime } from "../../kernel/feature-list.ts";
import { chosenModel } from "../../kernel/library/governance/binding.ts";
import { locateLibrary } from "../../kernel/library/locate.ts";
import { operationsOn } from "../../kernel/operations/operation.ts";
import { callFrom, perform } from "../../kernel/operations/perform.ts";
import type { Edge, FoundOptions, Hit, Library, OpenOptions, Proposal } from "./contract.ts";

/** Founds a library in a new or empty folder. */
export async function foundLibrary(folder: string, options: FoundOptions = {}): Promise<Library> {
  const { sample, lookUps } = options;
  const founded = await run<{ library: string }>(".", options, "init", { dir: folder, sample, lookUps });
  return libraryAt(founded.library, options);
}

/** The library in or around a folder. */
export async function openLibrary(folder: string, options: OpenOptions = {}): Promise<Library> {
  if (typeof folder !== "string")
    throw new CarrelError("usage", "Carrel cannot use the folder.", "Give its path.");
  await (await locateLibrary(folder, machineFor(options))).close();
  return libraryAt(resolve(folder), options);
}

function libraryAt(folder: string, options: OpenOptions): Library {
  const here = <Value>(name: string, input: object = {}, model?: string): Promise<Value> =>
    run(folder, options, name, input, model);
  return {
    folder,
    run: (name, input, { model } = {}) => here(name, input, model),
    add: (paths, adding) => here("add", { ...adding, paths }),
    say: (text, { model, ...setUp } = {}) => here("say", { ...setUp, text }, model),
    search: async (query, scope) => (await here<{ hits: Hit[] }>("search", { ...scope, query })).hits,
    verify: (text, { model } = {}) => here("verify", { text }, model),
    show: (pointer) => here("show", { pointer }),
    proposals: async () => (await here<{ proposals: Proposal[] }>("proposals")).proposals,
    merge: (number, reason) => here("merge", { number, reason }),
    reject: (number, reason) => here("reject", { number, reason }),
    edges: async () => (await here<{ edges: Edge[] }>("map list")).edges,
    check: () => here("check"),
    replay: () => here("replay"),
  };
}

async function run<Value>(
  folder: string,
  options: OpenOptions,
  name: string,
  input: object,
  model?: string,
): Promise<Value> {
  await FEATURES.load();
  const operation = operationsOn(FEATURES, "cli").find((one) => one.name === name);
  if (!operation)
    throw new CarrelError(
      "usage",
      `There is no operation ${JSON.stringify(name)}.`,
      "The command reference lists them.",
    );
  const machine = machineFor(options);
  const hear = (message: string): void => options.onProgress?.(message);
  const call = callFrom({
    surface: "api",
    machine,
    folder,
    model: chosenModel(model, machine),
    progress: hear,
    warn: hear,
  });
  return (await perform(operation, call, input, { text: false })).value as Value;
}

function machineFor({ env = THIS_MACHINE.env }: OpenOptions): Runtime {
  return runtimeOn({ ...THIS_MACHINE, env });
}
