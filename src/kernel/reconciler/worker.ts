import { randomUUID } from "node:crypto";
import type { DescriptionEdit, Forge, Thread } from "../../base/forge/forge.ts";
import { disclosingForge } from "../disclosure/to-forge.ts";
import { type Administrator, Permissions } from "../library/administrator.ts";
import type { Library } from "../library/library.ts";
import type { ForgeLink } from "../proposals/landings.ts";
import { PullRequests } from "../proposals/pull-requests.ts";
import { Search } from "../search/search.ts";
import { OwnComments } from "./own-comments.ts";

/** What the forge's own events have told an entry point about who edited a description. */
export interface Witness {
  edits(): DescriptionEdit[];
  /** How long an event that is still on its way is worth waiting for. */
  patienceMs: number;
}

export interface WorkerOptions {
  library: Library;
  /** `bot` answers for the whole library on its forge. `local` sees only to the turns that it brings itself. */
  role: "bot" | "local";
  forge?: Forge | null | undefined;
  witness?: Witness | undefined;
  /** Whoever the entry point knows to be an administrator, at the keyboard. */
  keyboard?: Administrator | null;
  progress(message: string): void;
  /** Told of each reply or notice as soon as it is recorded, before the watchers run. */
  onResponse?: ((turn: string) => void) | undefined;
  /** Told of a reply's text so far, while it is being written. */
  onText?: ((text: string, turn: string) => void) | undefined;
  /** Asks the run to stop at the next safe point. */
  signal?: AbortSignal | undefined;
}

/** One run's dealings with the forge. What it remembers lasts only as long as the run. */
export interface Connection extends ForgeLink {
  pulls: PullRequests;
  ownComments: OwnComments;
  /** The threads that the last take-in found changed, each with its proposal if it is a pull request. */
  changed: { thread: Thread; proposal: number | null }[];
  /** Every thread that a take-in of this run has listed, as it last was. */
  listed: Map<number, Thread>;
}

/** One run of the reconciler. */
export interface Worker extends Omit<WorkerOptions, "forge"> {
  /** At a keyboard it begins with the id of its `Presence`. */
  id: string;
  search: Search;
  connection: Connection | null;
}

export function workerFor({ forge, ...options }: WorkerOptions): Worker {
  const link = forge
    ? { forge: disclosingForge(options.library, forge), permissions: new Permissions(forge) }
    : null;
  return {
    ...options,
    signal: options.signal ?? options.library.machine.interrupted,
    id: options.role === "local" ? `${options.library.presence.id}/${randomUUID()}` : randomUUID(),
    search: new Search(options.library),
    connection: link && {
      ...link,
      pulls: new PullRequests(options.library, link),
      ownComments: new OwnComments(link.forge),
      changed: [],
      listed: new Map(),
    },
  };
}

/** The reason to abort a worker's signal with, when it is she who stops the work. */
export const STOP_ASKED = new DOMException("She asked for the work to stop.", "AbortError");

/** Why work at a keyboard is stopping. Null while it goes on, and for a bot, whose next run takes the work up. */
export function stopOf({ role, signal }: Worker): "asked" | "interrupted" | null {
  if (role !== "local" || !signal?.aborted) return null;
  return signal.reason === STOP_ASKED ? "asked" : "interrupted";
}

/** The connection of a worker that answers for the whole library on its forge. Null for any other. */
export function botOf({ role, connection }: Worker): Connection | null {
  return role === "bot" ? connection : null;
}
