import { join } from "node:path";
import { CarrelError, withDiskAdvice } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { cacheFolder } from "../../base/core/machine.ts";
import { cloneUrl } from "../../base/forge/address.ts";
import type { Forge, ForgeAddress } from "../../base/forge/forge.ts";
import { openMirror } from "../../base/git/mirror.ts";
import type { Runtime } from "../../kernel/feature-list.ts";
import type { Library } from "../../kernel/library/library.ts";
import { openRepository } from "../../kernel/library/locate.ts";
import { isExposed } from "../../kernel/reconciler/exposure.ts";
import { isOwnRepository } from "../../kernel/reconciler/moving.ts";
import { type Reconciled, reconcile } from "../../kernel/reconciler/reconcile.ts";
import { type Witness, type Worker, workerFor } from "../../kernel/reconciler/worker.ts";
import { soundAlarm } from "../alarms/alarms.ts";
import { maintain, wasRun } from "../upkeep/maintain.ts";
import type { ChoreReport } from "../upkeep/report.ts";

/** What the App or the Action brings to one repository. */
export interface Hosting {
  forge: Forge;
  /** The HTTP Authorization header for git. It is asked for afresh each time, because tokens expire. */
  authorization(): Promise<string>;
  machine: Runtime;
  witness?: Witness | undefined;
  log(message: string): void;
  /** Stops the run at the next safe point, and releases its claims. */
  signal?: AbortSignal | undefined;
}

/**
 * Runs the reconciler as a library's bot, on a mirror that fetches only the files that it reads. With
 * `upkeep` it then does the chores that are due, and returns those that it ran. In a copy of a library it only gives a `refusal`.
 */
export async function attendRepository(
  hosting: Hosting,
  options: { sweep: boolean; upkeep?: boolean },
): Promise<Reconciled & { chores: ChoreReport[]; refusal?: string }> {
  const { forge, machine, log, signal } = hosting;
  const url = cloneUrl(forge.address);
  const folder = join(cacheFolder(machine), "mirrors", `${sha256(url).slice(0, 24)}.git`);
  let library: Library | undefined;
  try {
    const repository = await openMirror(folder, url, () => hosting.authorization());
    library = await openRepository({ repository, machine, forge: forge.address });
    if (!(await isOwnRepository(library, forge))) {
      const refusal = refusalOfCopy(forge.address);
      log(refusal);
      return { unfinished: false, chores: [], refusal };
    }
    const worker = workerFor({
      library,
      role: "bot",
      forge,
      progress: log,
      signal,
      witness: hosting.witness,
    });
    const reconciled = await reconcile(worker, options);
    const chores = options.upkeep ? await doChores(worker) : [];
    await repository.tidy();
    return { ...reconciled, chores };
  } catch (error) {
    if (error instanceof CarrelError && ["record-rewritten", "record-damaged"].includes(error.code)) {
      await soundAlarm(forge, error.message).catch(() => log("The alarm could not be posted."));
    }
    throw withDiskAdvice(error);
  } finally {
    await library?.close();
  }
}

function refusalOfCopy({ kind, owner, repo }: ForgeAddress): string {
  return (
    `${owner}/${repo} holds a copy of a library, such as a backup, and is not the library's own repository, so Carrel does nothing here. ` +
    `To make it the library's home, run \`carrel ${kind} setup\` for it in a clone.`
  );
}

async function doChores(worker: Worker): Promise<ChoreReport[]> {
  const { library, connection, progress } = worker;
  if (connection && (await isExposed(library, connection))) return [];
  const ran = (await maintain(worker)).chores.filter(wasRun);
  for (const { name, summary } of ran) progress(`${name}: ${summary}`);
  return ran;
}
