import { tmpdir } from "node:os";
import { connectionsOf, type Machine } from "../../../base/core/machine.ts";
import { series } from "../../../base/core/words.ts";
import { runGit } from "../../../base/git/process.ts";
import { sendingAdvice } from "../../../base/git/remote-home.ts";
import { isConfigured, serviceIn } from "../../../base/providers/connect.ts";
import { PROVIDER_NAMES } from "../../../base/providers/provider.ts";
import { CONNECT_A_MODEL, MODELS_PAGE, SERVICES } from "../../../base/providers/services.ts";
import { forgeFor } from "../../../kernel/library/forge-access.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { uncommittedRules } from "../../../kernel/library/work-tree.ts";
import { rewriteOf } from "../../../kernel/proposals/rewritten-main.ts";
import { type Check, type Diagnosis, fault, ok, warning } from "./examination.ts";
import { localModelsCheck } from "./model-checks.ts";

const BY_PULL_REQUEST =
  "Undo them here, and edit the file on the forge's web page, which offers to open a pull request.";

export const MACHINE_CHECKS: Record<string, Check<Machine>> = { git, keys, "local-models": localModelsCheck };
export const LIBRARY_CHECKS: Record<string, Check<Library>> = { rules, approval, visibility };

async function git(): Promise<Diagnosis> {
  const fix = "Install git 2.38 or newer, from https://git-scm.com/downloads";
  const result = await runGit({ cwd: tmpdir(), args: ["version"] }).catch(() => null);
  const [version, major, minor] = /(\d+)\.(\d+)[.\d]*/.exec(result?.stdout.toString() ?? "") ?? [];
  if (!version) return fault("Git is not installed.", fix);
  return Number(major) * 1000 + Number(minor) >= 2038
    ? ok(`Git ${version} is installed.`)
    : fault(`Git ${version} is too old.`, fix);
}

/** No model is called, so this spends nothing, and cannot tell a revoked key from a good one. */
function keys({ env }: Machine): Diagnosis {
  const variables = Object.values(SERVICES).map(({ keyVariable }) => keyVariable);
  const broken = variables.find((name) => /[^!-~]/.test(env[name]?.trim() ?? ""));
  if (broken)
    return fault(
      `${broken} holds a space or another character that no key has.`,
      "Copy the key again, with nothing around it.",
    );
  if (env.OPENAI_API_KEY?.trim().startsWith("sk-ant-"))
    return fault("OPENAI_API_KEY holds an Anthropic key.", "Set it as ANTHROPIC_API_KEY instead.");
  if (connectionsOf(env).isDamaged)
    return fault("The file of connected models cannot be read.", `Connect them again on ${MODELS_PAGE}.`);
  const set = PROVIDER_NAMES.filter((name) => isConfigured(name, env)).map((name) => serviceIn(name, env));
  const names = set.map(({ isKept, name, label, needsKey, keyVariable, urlVariable }) => {
    if (isKept) return name === "compatible" ? "a model server" : `a key for ${label}`;
    return needsKey ? keyVariable : urlVariable;
  });
  if (names.length > 0) return ok(`This machine has ${series(names)}. No model was called to try it.`);
  return warning(
    "This machine has no model key, so commands run here answer offline.",
    `${CONNECT_A_MODEL}.`,
  );
}

async function rules(library: Library): Promise<Diagnosis> {
  const faults = library.main.rules.faults().map(({ message }) => message);
  if (faults.length > 0)
    return fault(faults.join(" "), "Mend that on main. The last good version is in force until then.");
  const unsaved = await uncommittedRules(library.repository, library.state.features);
  if (unsaved.length > 0)
    return warning(unsaved.join(" "), library.forge ? BY_PULL_REQUEST : "Commit them, or undo them.");
  const here = await library.repository.resolve("refs/heads/main");
  const home = library.home.tip("main");
  return here && home && !(await library.repository.isAncestor(here, home))
    ? warning(
        "This folder's main has commits that the library's home lacks, so they are not in force.",
        sendingAdvice(library.repository),
      )
    : ok("The settings, legend, roles and templates can be read.");
}

function approval(library: Library): Diagnosis | null {
  if (library.mainIsRewritten) {
    const { problem, remedy } = rewriteOf(library);
    return fault(problem, remedy);
  }
  if (!library.forge) return null;
  if (library.mainIsApproved) return ok("An administrator approved all of main.");
  const { foreign } = library.state.standing.get();
  if (!foreign)
    return warning(
      "The latest change to main has not been judged yet.",
      "Wait for Carrel's next run, or run `carrel proposals`.",
    );
  return fault(
    `Main was changed by ${foreign.by?.name ?? "someone unknown"}, so that change is not in force, and proposals wait.`,
    `Read the change. If you approve, comment \`/ratify ${foreign.to.slice(0, 12)} <your reason>\` on the alarm issue.`,
  );
}

async function visibility(library: Library): Promise<Diagnosis | null> {
  const forge = await forgeFor(library);
  if (!forge) return null;
  if (!(await forge.isPublic()))
    return ok("The repository is private. Its collaborators can read the whole transcript.");
  if (library.main.rules.settings()["allow-public"])
    return ok("The repository is public, as carrel.yml allows.");
  return fault(
    "The repository is public, so anyone can read what is in it, and Carrel records and answers nothing.",
    "Make it private under its Settings, or set allow-public: true in carrel.yml.",
  );
}
