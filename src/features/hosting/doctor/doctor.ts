import { CarrelError } from "../../../base/core/errors.ts";
import { secretsOf } from "../../../base/core/machine.ts";
import { AdminClient } from "../../../base/forge/admin/client.ts";
import { GiteaSettings } from "../../../base/forge/admin/gitea.ts";
import { readRepository } from "../../../base/forge/admin/repository.ts";
import { tokenAdvice } from "../../../base/forge/admin/token-advice.ts";
import type { Runtime } from "../../../kernel/feature-list.ts";
import { ownToken } from "../../../kernel/library/forge-access.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { openLibrary } from "../../../kernel/library/locate.ts";
import { modeOf } from "../setup/github-files.ts";
import { type Check, type Diagnosis, fault, type OnGitHub, ok, warning } from "./examination.ts";
import { GITEA_CHECKS } from "./gitea-checks.ts";
import { GITHUB_CHECKS } from "./github-checks.ts";
import { LIBRARY_CHECKS, MACHINE_CHECKS } from "./local-checks.ts";
import { UPKEEP_CHECKS } from "./upkeep-checks.ts";

export type Finding = { check: string } & Diagnosis;

export interface Examination {
  /** No check found a fault. */
  ok: boolean;
  checks: Finding[];
}

/** Examines the machine, then the library, then its forge, as far as each can be reached. It changes nothing. */
export async function doctor(folder: string, machine: Runtime): Promise<Examination> {
  const checks = await examine(MACHINE_CHECKS, { machine });
  let library: Library | null = null;
  try {
    library = await openLibrary(folder, machine);
  } catch (error) {
    checks.push({ check: "library", ...diagnose(error) });
  }
  try {
    if (library) checks.push(...(await examineLibrary(library)));
  } finally {
    await library?.close();
  }
  return { ok: checks.every(({ status }) => status !== "fault"), checks };
}

async function examineLibrary(library: Library): Promise<Finding[]> {
  const { forge, machine, home } = library;
  const place = forge
    ? `${forge.web}/${forge.owner}/${forge.repo}`
    : home.kind === "folder"
      ? "this folder"
      : "its origin";
  const { diagnosis, github } = await signIn(library).catch((error: unknown) => ({
    diagnosis: diagnose(error),
    github: null,
  }));
  return [
    { check: "library", ...ok(`The library opens, and its home is ${place}.`) },
    ...(diagnosis ? [{ check: "token", ...diagnosis }] : []),
    ...(await examine({ ...LIBRARY_CHECKS, ...UPKEEP_CHECKS }, { machine, library })),
    ...(github ? await examine(GITHUB_CHECKS, github) : await examineGitea(library)),
  ];
}

async function examineGitea(library: Library): Promise<Finding[]> {
  const { forge: address, machine } = library;
  const token = address?.kind === "gitea" && (await ownToken(library).catch(() => null));
  if (!address || !token) return [];
  return examine(GITEA_CHECKS, { address, settings: new GiteaSettings(address, token, secretsOf(machine)) });
}

async function signIn(library: Library): Promise<{ diagnosis: Diagnosis | null; github: OnGitHub | null }> {
  const { forge: address, machine } = library;
  const token = await ownToken(library);
  if (address && !token) {
    const fix = address.kind === "gitea" ? "Set GITEA_TOKEN to a token of yours." : tokenAdvice(address);
    return {
      diagnosis: warning(
        "There is no token here, so visibility, protection and permissions were not checked.",
        fix,
      ),
      github: null,
    };
  }
  if (address?.kind !== "github" || !token) return { diagnosis: null, github: null };
  const client = new AdminClient(address, token);
  const facts = await readRepository(client);
  if (!facts)
    return {
      diagnosis: fault(`Your token cannot see ${address.owner}/${address.repo}.`, tokenAdvice(address)),
      github: null,
    };
  const diagnosis =
    client.scopes?.includes("workflow") === false
      ? warning(
          "Your token lacks the `workflow` scope, which set-up and upgrades need.",
          tokenAdvice(address),
        )
      : ok("GitHub accepts your token.");
  return { diagnosis, github: { machine, library, client, facts, mode: await modeOf(library) } };
}

/** A check that cannot run is a fault, and does not stop the others. */
async function examine<Subject>(
  checks: Record<string, Check<Subject>>,
  subject: Subject,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [check, run] of Object.entries(checks)) {
    const diagnosis = await Promise.resolve(subject).then(run).catch(diagnose);
    if (diagnosis) findings.push({ check, ...diagnosis });
  }
  return findings;
}

/** An error says first what happened, and then what to do. */
function diagnose(error: unknown): Diagnosis {
  if (!(error instanceof CarrelError)) throw error;
  const [, happened = error.message, remedy = "Try again."] =
    /^(.*[.)]) ([A-Z].*)$/s.exec(error.message) ?? [];
  return fault(happened, remedy);
}
