import type { Actor } from "../../base/core/actor.ts";
import type { Forge } from "../../base/forge/forge.ts";
import { COMMANDS } from "../../commands/table.ts";
import {
  type Administrator,
  keyboardAdministrator,
  Permissions,
  personAtKeyboard,
} from "../library/administrator.ts";
import { forgeFor } from "../library/forge-access.ts";
import type { Library } from "../library/library.ts";
import { settleMain } from "../proposals/landings.ts";
import { exposure, isExposed } from "../reconciler/exposure.ts";
import { reconcile } from "../reconciler/reconcile.ts";
import { type Worker, workerFor } from "../reconciler/worker.ts";

/** A person at this machine, with a library open. */
export interface Session {
  library: Library;
  actor: Actor;
  /** Null when the library has a forge: decisions are made there. */
  administrator: Administrator | null;
  /** Null when the library has none, or she has no token for it. */
  forge: Forge | null;
  progress(message: string): void;
}

export async function sessionIn(
  library: Library,
  progress: (message: string) => void = () => {},
): Promise<Session> {
  const actor = await personAtKeyboard(library.repository);
  return {
    library,
    actor,
    administrator: keyboardAdministrator(library, actor),
    forge: await forgeFor(library),
    progress,
  };
}

export function localWorker(
  { library, forge, administrator, progress }: Session,
  onResponse?: (turn: string) => void,
): Worker {
  return workerFor({
    library,
    commands: COMMANDS,
    role: "local",
    forge,
    keyboard: administrator,
    progress,
    onResponse,
  });
}

/** Brings branches and pull requests into line with the record, and returns the worker that did so. */
export async function catchUp(session: Session): Promise<Worker> {
  const worker = localWorker(session);
  await reconcile(worker);
  return worker;
}

/** With a token, a merge counts here at once, and need not wait for the bot to notice it. */
export async function judgeLandings({ library, forge }: Session): Promise<void> {
  if (forge && !library.mainIsApproved)
    await settleMain(library, { forge, permissions: new Permissions(forge) });
}

export async function assertPrivate({ library, forge }: Session): Promise<void> {
  if (forge && (await isExposed(library, { forge, permissions: new Permissions(forge) }))) throw exposure();
}
