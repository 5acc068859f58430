import { series } from "../../../base/core/words.ts";
import { homeUrl } from "../../../base/forge/address.ts";
import { type GiteaSettings, holdsFields } from "../../../base/forge/admin/gitea.ts";
import type { ForgeAddress } from "../../../base/forge/forge.ts";
import { sameLogin } from "../../../base/forge/responses.ts";
import { protections } from "../setup/gitea.ts";
import { type Check, type Diagnosis, fault, ok, warning } from "./examination.ts";

interface OnGitea {
  address: ForgeAddress;
  settings: GiteaSettings;
}

export const GITEA_CHECKS: Record<string, Check<OnGitea>> = { protection, webhook };

function setUpAgain({ address }: OnGitea): string {
  return `Run \`carrel gitea setup ${homeUrl(address)}\`.`;
}

async function isOwner({ address, settings }: OnGitea): Promise<boolean> {
  return sameLogin((await settings.self())?.login ?? "", address.owner);
}

async function protection(subject: OnGitea): Promise<Diagnosis> {
  if (!(await isOwner(subject)))
    return warning(
      "Only the owner can see the protection and the webhook.",
      "Ask her to run `carrel doctor`.",
    );
  const amiss: string[] = [];
  for (const [branch, fields] of Object.entries(protections(subject.address.owner))) {
    const held = await subject.settings.protection(branch);
    if (!held || !holdsFields(held, fields)) amiss.push(branch);
  }
  return amiss.length === 0
    ? ok("Only the owner can change main, and the record can only grow.")
    : fault(`The protection of ${series(amiss)} is missing or altered.`, setUpAgain(subject));
}

async function webhook(subject: OnGitea): Promise<Diagnosis | null> {
  if (!(await isOwner(subject))) return null;
  return (await subject.settings.hooks()).length > 0
    ? ok("There is a webhook. Answers also need `carrel serve` to be running, with its account as a writer.")
    : fault("There is no webhook, so Carrel hears of comments only on its timer.", setUpAgain(subject));
}
