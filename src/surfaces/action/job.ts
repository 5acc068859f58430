import { readFileSync } from "node:fs";
import { CarrelError } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { descriptionEditIn } from "../../base/forge/description-edits.ts";
import type { DescriptionEdit, ForgeAddress } from "../../base/forge/forge.ts";
import { githubSite, webAddress } from "../../features/hosting/github-site.ts";
import { runtimeOn } from "../../features.ts";
import type { Runtime } from "../../kernel/feature-list.ts";
import { type Hint, hintOf } from "../hint.ts";

/** What the runner asks of one run of the Action. */
export interface Job {
  address: ForgeAddress;
  token: string;
  /** The runner's machine, with the inputs under the names that the rest of Carrel knows. */
  machine: Runtime;
  hint: Hint | null;
  /** The edit of a description that started the job. */
  edit: DescriptionEdit | null;
  /** The run is the scheduled one, or was started by hand, and so does the chores that are due. */
  upkeep: boolean;
}

const VARIABLE_OF_INPUT = {
  "github-token": "GITHUB_TOKEN",
  "anthropic-api-key": "ANTHROPIC_API_KEY",
  "anthropic-workspace-id": "ANTHROPIC_WORKSPACE_ID",
  "openai-api-key": "OPENAI_API_KEY",
  "base-url": "CARREL_BASE_URL",
  "api-key": "CARREL_API_KEY",
  "openalex-api-key": "OPENALEX_API_KEY",
  model: "CARREL_MODEL",
  backup: "CARREL_BACKUP",
};

/** A secret that is not set arrives as an empty input. No message quotes an input, since it may be a key. */
function inputs({ env }: Machine): Record<string, string> {
  const given = Object.entries(VARIABLE_OF_INPUT).flatMap(([input, variable]) => {
    const value = env[`INPUT_${input.toUpperCase()}`]?.trim() ?? "";
    if (/[^!-~]/.test(value)) {
      throw new CarrelError(
        "usage",
        `The input ${input} has a space, a line break or an unusual character in it.`,
        "Paste it again under Settings > Secrets and variables > Actions.",
      );
    }
    return value === "" ? [] : [[variable, value]];
  });
  return Object.fromEntries(given);
}

function outsideRunner(what: string, cause?: unknown): CarrelError {
  const remedy = "This program is meant for a GitHub Actions job; elsewhere, use the carrel command.";
  return new CarrelError("usage", `The runner did not say ${what}.`, remedy, { cause });
}

function payloadOf({ env }: Machine): unknown {
  try {
    return JSON.parse(readFileSync(env.GITHUB_EVENT_PATH ?? "", "utf8"));
  } catch (error) {
    throw outsideRunner("which event started this job", error);
  }
}

export function readJob(runner: Machine): Job {
  const env = { ...runner.env, ...inputs(runner) };
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(env.GITHUB_REPOSITORY ?? "") ?? [];
  if (owner === undefined || repo === undefined) throw outsideRunner("which repository this is");
  if (!env.GITHUB_TOKEN) {
    throw new CarrelError(
      "usage",
      "The input github-token is empty.",
      "Leave it out of the workflow, and the job's own token is used.",
    );
  }
  if (webAddress("The input base-url", env.CARREL_BASE_URL) === undefined && env.CARREL_API_KEY) {
    throw new CarrelError(
      "usage",
      "The input api-key is set, but base-url is not.",
      "Set base-url to the server that the key is for, or pass the key as anthropic-api-key or openai-api-key.",
    );
  }
  return {
    address: { ...githubSite(runner), owner, repo },
    token: env.GITHUB_TOKEN,
    machine: runtimeOn({ ...runner, env }),
    hint: hintOf(env.GITHUB_EVENT_NAME ?? "", payloadOf(runner)),
    edit: descriptionEditIn(payloadOf(runner)),
    upkeep: ["schedule", "workflow_dispatch"].includes(env.GITHUB_EVENT_NAME ?? ""),
  };
}
