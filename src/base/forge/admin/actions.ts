import { z } from "zod";
import { refusedWith } from "../refusal.ts";
import type { AdminClient } from "./client.ts";

const ActionsPolicy = z.object({ enabled: z.boolean(), allowed_actions: z.string().optional() });
const WorkflowPolicy = z.object({ can_approve_pull_request_reviews: z.boolean() });
const Secrets = z.object({ secrets: z.array(z.object({ name: z.string() })) });
const PublicKey = z.object({ key: z.base64(), key_id: z.string() });

/** Why the repository would not run the workflow, or null. */
export async function actionsBarred(client: AdminClient): Promise<string | null> {
  const path = `${client.repo}/actions/permissions`;
  const { enabled, allowed_actions } = await client.read("read the settings of Actions", path, ActionsPolicy);
  if (!enabled) return "Actions are turned off in this repository.";
  return allowed_actions === "local_only"
    ? "This repository may not use GitHub's own actions, which the workflow needs."
    : null;
}

export async function actionsMayOpenPulls(client: AdminClient): Promise<boolean> {
  const path = `${client.repo}/actions/permissions/workflow`;
  const policy = await client.read("read what workflows may do", path, WorkflowPolicy);
  return policy.can_approve_pull_request_reviews;
}

/** False when the organisation forbids it. One switch covers opening and approving; Carrel never approves. */
export async function letActionsOpenPulls(client: AdminClient): Promise<boolean> {
  const path = `${client.repo}/actions/permissions/workflow`;
  try {
    await client.send("let Actions open pull requests", "PUT", path, {
      can_approve_pull_request_reviews: true,
    });
    return true;
  } catch (error) {
    if (refusedWith(error, 409)) return false;
    throw error;
  }
}

export function secretNames(client: AdminClient): Promise<string[]> {
  const names = Secrets.transform(({ secrets }) => secrets.map(({ name }) => name));
  return client.list("list the secrets", `${client.repo}/actions/secrets`, names);
}

/** The value leaves this machine only in a box sealed to the repository's public key. */
export async function storeSecret(client: AdminClient, name: string, value: string): Promise<void> {
  const secrets = `${client.repo}/actions/secrets`;
  const doing = "read the key that secrets are encrypted with";
  const { key, key_id } = await client.read(doing, `${secrets}/public-key`, PublicKey);
  const { default: sodium } = await import("libsodium-wrappers");
  await sodium.ready;
  const sealed = sodium.crypto_box_seal(value, Uint8Array.from(Buffer.from(key, "base64")));
  const body = { encrypted_value: Buffer.from(sealed).toString("base64"), key_id };
  await client.send(`store the secret ${name}`, "PUT", `${secrets}/${name}`, body);
}
