import { CarrelError } from "../../../base/core/errors.ts";
import { secretsOf } from "../../../base/core/machine.ts";
import { homeUrl } from "../../../base/forge/address.ts";
import { AdminClient } from "../../../base/forge/admin/client.ts";
import { GiteaSettings } from "../../../base/forge/admin/gitea.ts";
import { readRepository } from "../../../base/forge/admin/repository.ts";
import { tokenAdvice } from "../../../base/forge/admin/token-advice.ts";
import type { Runtime } from "../../../kernel/feature-list.ts";
import { ownToken } from "../../../kernel/library/forge-access.ts";
import { Library } from "../../../kernel/library/library.ts";
import { openLibrary } from "../../../kernel/library/locate.ts";
import { modeOf } from "../setup/github-files.ts";
import { type Check, type Diagnosis, fault, type OnGitHub, ok, warning } from "./examination.ts";
import { GITEA_CHECKS } from "./gitea-checks.ts";
import { GITHUB_CHECKS } from "./github-checks.ts";
import { GRANT_CHECKS } from "./grant-checks.ts";
import { LIBRARY_CHECKS, MACHINE_CHECKS } from "./local-checks.ts";
import { UPKEEP_CHECKS } from "./upkeep-checks.ts";

const NO_TOKEN = "There is no token here, so visibility, protection and permissions were not checked.";

type CheckResult = { check: string } & Diagnosis;

export interface Examination {
  /** No check found a fault. */
  ok: boolean;
  checks: CheckResult[];
}

/** Examines the machine, then the library, then its forge, as far as each can be reached. It changes nothing. */
export async function doctor(folder: string, machine: Runtime): Promise<Examination> {
  const checks = await examine(MACHINE_CHECKS, machine);
  const opened = await openLibrary(folder, machine).catch(diagnose);
  if (opened instanceof Library) checks.push(...(await examineLibrary(opened).finally(() => opened.close())));
  else checks.push({ check: "library", ...opened });
  return { ok: checks.every(({ status }) => status !== "fault"), checks };
}

async function examineLibrary(library: Library): Promise<CheckResult[]> {
  const { forge, home } = library;
  const place = forge ? homeUrl(forge) : home.kind === "folder" ? "this folder" : "its origin";
  const { diagnosis, github } = await signIn(library).catch(
    (error): SignIn => ({ diagnosis: diagnose(error) }),
  );
  return [
    { check: "library", ...ok(`The library opens, and its home is ${place}.`) },
    ...(diagnosis ? [{ check: "token", ...diagnosis }] : []),
    ...(await examine({ ...LIBRARY_CHECKS, ...GRANT_CHECKS, ...UPKEEP_CHECKS }, library)),
    ...(github ? await examine(GITHUB_CHECKS, github) : await examineGitea(library)),
  ];
}

async function examineGitea(library: Library): Promise<CheckResult[]> {
  const { forge: address, machine } = library;
  const token = address?.kind === "gitea" && (await ownToken(library).catch(() => null));
  if (!address || !token) return [];
  return examine(GITEA_CHECKS, { address, settings: new GiteaSettings(address, token, secretsOf(machine)) });
}

/** What is known of her token, and the repository if the token opens it on GitHub. */
type SignIn = { diagnosis?: Diagnosis; github?: OnGitHub };

async function signIn(library: Library): Promise<SignIn> {
  const address = library.forge;
  const token = await ownToken(library);
  if (!address) return {};
  const fix = address.kind === "gitea" ? "Set GITEA_TOKEN to a token of yours." : tokenAdvice(address);
  if (!token) return { diagnosis: warning(NO_TOKEN, fix) };
  if (address.kind !== "github") return {};
  const client = new AdminClient(address, token);
  const facts = await readRepository(client);
  if (!facts) return { diagnosis: fault(`Your token cannot see ${address.owner}/${address.repo}.`, fix) };
  const diagnosis =
    client.scopes?.includes("workflow") === false
      ? warning("Your token lacks the `workflow` scope, which set-up and upgrades need.", fix)
      : ok("GitHub accepts your token.");
  return { diagnosis, github: { library, client, facts, mode: await modeOf(library) } };
}

/** A check that cannot run is a fault, and does not stop the others. */
async function examine<Subject>(
  checks: Record<string, Check<Subject>>,
  subject: Subject,
): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const [check, run] of Object.entries(checks)) {
    const diagnosis = await Promise.resolve(subject).then(run).catch(diagnose);
    if (diagnosis) results.push({ check, ...diagnosis });
  }
  return results;
}

/** Splits an error's message into what happened and, from its last sentence, what to do. */
function diagnose(error: unknown): Diagnosis {
  if (!(error instanceof CarrelError)) throw error;
  const [, happened = error.message, remedy = "Try again."] =
    /^(.*[.)]) ([A-Z].*)$/s.exec(error.message) ?? [];
  return fault(happened, remedy);
}
