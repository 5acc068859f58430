import type { Actor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import type { Forge } from "../../base/forge/forge.ts";
import { isOriginPublic } from "../../base/git/public-access.ts";
import {
  type Administrator,
  keyboardAdministrator,
  Permissions,
  personAtKeyboard,
} from "../library/administrator.ts";
import { forgeFor } from "../library/forge-access.ts";
import type { Library } from "../library/library.ts";
import { SECRET_REMOVED } from "../library/pasted-secrets.ts";
import { uncommittedRules } from "../library/work-tree.ts";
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
  const administrator = keyboardAdministrator(library, actor);
  return { library, actor, administrator, forge: await forgeFor(library), progress };
}

export function localWorker(
  { library, forge, administrator, progress }: Session,
  onResponse?: (turn: string) => void,
): Worker {
  return workerFor({ library, role: "local", forge, keyboard: administrator, progress, onResponse });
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

/** With no token, git may still be able to push, so git is asked in place of the forge. */
export async function assertPrivate({ library, forge }: Session): Promise<void> {
  const exposed = forge
    ? await isExposed(library, { forge, permissions: new Permissions(forge) })
    : !library.main.rules.settings()["allow-public"] &&
      (await isOriginPublic(library.repository, Boolean(library.forge)));
  if (exposed) throw exposure();
}

/** Does some work that writes. Afterwards it says what she must not miss, and brings her folder up to date. */
export async function withSession<Result>(
  { progress, warn }: Pick<Session, "progress"> & { warn(message: string): void },
  library: Library,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { repository, home, state } = library;
  await library.loadFeatures();
  for (const advice of await uncommittedRules(repository, state.features)) warn(advice);
  const result = await work(await sessionIn(library, progress));
  for (const { kind, turn, message } of state.findings.among([...library.raised]))
    if (kind === SECRET_REMOVED && !state.turns.get(turn ?? "")?.response) warn(message);
  for (const reminder of state.features.all("reminders").flatMap((remind) => remind(library))) warn(reminder);
  const advice = await home.syncWorkTree();
  if (advice) warn(advice);
  await repository.tidy();
  return result;
}

/** The person at the keyboard or, in a library with a forge, whoever the forge says that her token belongs to. */
export async function administratorOf({ administrator, forge }: Session): Promise<Administrator> {
  if (administrator) return administrator;
  const refusal = (remedy: string): CarrelError =>
    new CarrelError("not-allowed", "Only an administrator can do that.", remedy);
  if (!forge)
    throw refusal(
      "The forge must say that you are one: give Carrel your token for it, as `carrel doctor` explains.",
    );
  const permissions = new Permissions(forge);
  const actor = permissions.actorOf(await forge.tokenHolder());
  const proven = await permissions.administrator(actor);
  if (!proven) throw refusal(`The forge says that ${actor.name} is not one. Nothing was changed.`);
  return proven;
}
