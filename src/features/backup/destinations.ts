import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { jsonFile, readJson, sha256 } from "../../base/core/hash.ts";
import { settingsFolder } from "../../base/core/machine.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { ReadOnlyLibrary } from "../../kernel/operations/operation.ts";

export type DestinationKind = "backup" | "copy";

export interface Destination {
  /** It may hold a password. */
  address: string;
  from: "command" | "settings" | "environment";
}

const Remembered = z.object({ backup: z.string().optional(), copy: z.string().optional() });
type Remembered = z.infer<typeof Remembered>;

const Choice = z.enum(["named", "forgotten"]);
type Choice = z.infer<typeof Choice>;

const VARIABLES = { backup: "CARREL_BACKUP", copy: "CARREL_COPY" };

/** What this machine remembers for this library, or else what its environment says for all. */
export function destinationOf(library: ReadOnlyLibrary, kind: DestinationKind): Destination | null {
  const address = remembered(library)[kind];
  if (address) return { address, from: "settings" };
  const pattern = library.machine.env[VARIABLES[kind]]?.trim();
  if (!pattern) return null;
  const { owner, repo } = library.forge ?? { owner: "local", repo: basename(library.repository.dir) };
  const filled = pattern.replaceAll("{owner}", () => owner).replaceAll("{repo}", () => repo);
  return { address: filled, from: "environment" };
}

/** With no address, it is forgotten. */
export function remember(library: Library, kind: DestinationKind, address?: string): void {
  const file = settingsFile(library);
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, jsonFile({ ...remembered(library), [kind]: address }), { mode: 0o600 });
  renameSync(draft, file);
  const choiceFile = library.repository.privatePath(`${kind}.choice`);
  mkdirSync(dirname(choiceFile), { recursive: true });
  writeFileSync(choiceFile, address ? "named" : "forgotten");
}

/** What she last did about a destination in this folder. Unlike the address, this stays with a folder that is moved. */
export function lastChoice({ repository }: ReadOnlyLibrary, kind: DestinationKind): Choice | null {
  const file = repository.privatePath(`${kind}.choice`);
  return existsSync(file) ? (Choice.safeParse(readFileSync(file, "utf8")).data ?? null) : null;
}

/** The address without whatever in it could sign in. */
export function shown(address: string): string {
  return address.replace(/^(https?:\/\/)[^/]*@/i, "$1").replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, "$1@");
}

/** How the record tells one destination from another. A new password does not change it. */
export function placeOf({ address }: Destination): string {
  return sha256(`place ${shown(address)}`).slice(0, 12);
}

function remembered(library: ReadOnlyLibrary): Remembered {
  const file = settingsFile(library);
  return (existsSync(file) ? readJson(readFileSync(file), Remembered) : null) ?? {};
}

/** By folder, so that a copy made to try something out does not write to the real library's backup. */
function settingsFile({ machine, repository }: ReadOnlyLibrary): string {
  const name = sha256(realpathSync(repository.commonDir)).slice(0, 24);
  return join(settingsFolder(machine), "destinations", `${name}.json`);
}
