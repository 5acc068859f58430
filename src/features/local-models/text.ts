import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../../base/core/machine.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../base/core/words.ts";
import { modelsFolder } from "../../base/local-models/installed.ts";
import { MODEL_TASKS, TASK_NAMES } from "../../base/local-models/models.ts";
import { unsupported } from "../../base/local-models/runtime.ts";
import { type Inventory, type Listed, offered, offeredRuntime, type Part, pinsOf } from "./inventory.ts";

export const PART_NAMES: Record<Part, string> = { ...TASK_NAMES, runtime: "runtime" };

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6)} MB`;
}

function total(parts: Listed[]): string {
  return megabytes(parts.reduce((sum, { bytes }) => sum + bytes, 0));
}

function line({ part, name, bytes, licence, multilingual, sha256 }: Listed): string {
  const languages = part === "runtime" ? [] : [multilingual ? "multilingual" : "English"];
  const facts = [
    ...languages,
    megabytes(bytes),
    licence ? `${licence} licence` : `not pinned (SHA-256 ${sha256 ?? "unknown"})`,
  ];
  return `- ${PART_NAMES[part]}: ${plain(name)}, ${facts.join(", ")}`;
}

/** Null where there is nothing to offer: some are installed, or none can run. */
export function modelsOffer(machine: Machine): string | null {
  const pins = pinsOf(machine);
  if (unsupported(pins.runtime) || MODEL_TASKS.some((task) => existsSync(join(modelsFolder(machine), task))))
    return null;
  const usual = [
    ...pins.models.filter(({ multilingual }) => !multilingual).map(offered),
    offeredRuntime(pins),
  ];
  return `Three small models can find and check by meaning on this machine, with no key. They are a download of ${total(usual)}.`;
}

export function planText(parts: Listed[], hub: string): string {
  const runtime = parts.some(({ part }) => part === "runtime") ? " and, for the runtime, npm" : "";
  return paragraphs(`Downloading ${total(parts)}, from ${plain(hub)}${runtime}:`, parts.map(line).join("\n"));
}

function section(heading: string, models: Listed[], state: Listed["state"]): string {
  const lines = models
    .filter((one) => one.state === state)
    .map((one) => line(one) + (one.damage ? `: ${one.damage}` : ""));
  return lines.length > 0 ? paragraphs(heading, lines.join("\n")) : "";
}

export function stateText({ folder, unsupported, models }: Inventory): string {
  return paragraphs(
    section(`Installed in ${plain(folder)}:`, models, "installed"),
    section("Damaged:", models, "damaged"),
    unsupported ?? section("Not installed:", models, "available"),
  );
}

export function listText(listed: Inventory): string {
  const isWhole = MODEL_TASKS.every((task) =>
    listed.models.some(({ part, state }) => part === task && state === "installed"),
  );
  const advice =
    "`carrel models install` fetches what is missing or damaged. With `--multilingual` it takes the multilingual embedding model.";
  const needsAdvice = !listed.unsupported && (!isWhole || listed.models.some(({ damage }) => damage));
  return paragraphs(stateText(listed), needsAdvice ? advice : "");
}

/** What an installation came to, without the list of what is here. */
export function outcomeText(
  { added, failed, notes }: { added: Part[]; failed: { part: Part; message: string }[]; notes: string[] },
  isPrepared: boolean = false,
): string {
  const done = `Installed the ${series(added.map((part) => PART_NAMES[part]))}.`;
  const use = added.some((part) => part !== "runtime")
    ? " Each model was run once, and is used from now on."
    : "";
  return paragraphs(
    ...notes,
    added.length > 0 ? done + use : failed.length > 0 ? "" : "Nothing was missing or damaged.",
    added.includes("embedding") && !isPrepared
      ? "In a library that holds papers already, `carrel maintain` prepares them for search by meaning."
      : "",
    ...failed.map(({ part, message }) => `The ${PART_NAMES[part]} was not installed. ${message}`),
  );
}

export function installedText(installed: Inventory & Parameters<typeof outcomeText>[0]): string {
  return paragraphs(
    section(`In ${plain(installed.folder)}:`, installed.models, "installed"),
    outcomeText(installed),
  );
}
