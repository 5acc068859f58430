import { z } from "zod";
import { refusedWith } from "../refusal.ts";
import { type AdminClient, IGNORED } from "./client.ts";

const ActionsPolicy = z.object({ enabled: z.boolean(), allowed_actions: z.string().optional() });

/** Why the repository would not run the workflow, or null. */
export async function actionsBarred(client: AdminClient): Promise<string | null> {
  const { enabled, allowed_actions } = await client.send({
    doing: "read the settings of Actions",
    path: `${client.repo}/actions/permissions`,
    shape: ActionsPolicy,
  });
  if (!enabled) return "Actions are turned off in this repository.";
  return allowed_actions === "local_only"
    ? "This repository may not use GitHub's own actions, which the workflow needs."
    : null;
}

export async function actionsMayOpenPulls(client: AdminClient): Promise<boolean> {
  const settings = await client.send({
    doing: "read what workflows may do",
    path: `${client.repo}/actions/permissions/workflow`,
    shape: z.object({ can_approve_pull_request_reviews: z.boolean() }),
  });
  return settings.can_approve_pull_request_reviews;
}

/** False when the organisation forbids it. One switch covers opening and approving; Carrel never approves. */
export async function letActionsOpenPulls(client: AdminClient): Promise<boolean> {
  try {
    await client.send({
      doing: "let Actions open pull requests",
      method: "PUT",
      path: `${client.repo}/actions/permissions/workflow`,
      body: { can_approve_pull_request_reviews: true },
      shape: IGNORED,
    });
    return true;
  } catch (error) {
    if (refusedWith(error, 409)) return false;
    throw error;
  }
}

export async function secretNames(client: AdminClient): Promise<string[]> {
  const shape = z
    .object({ secrets: z.array(z.object({ name: z.string() })) })
    .transform(({ secrets }) => secrets);
  const secrets = await client.list({
    doing: "list the secrets",
    path: `${client.repo}/actions/secrets`,
    shape,
  });
  return secrets.map(({ name }) => name);
}

/** The value leaves this machine only in a box sealed to the repository's public key. */
export async function storeSecret(client: AdminClient, name: string, value: string): Promise<void> {
  const { key, key_id } = await client.send({
    doing: "read the key that secrets are encrypted with",
    path: `${client.repo}/actions/secrets/public-key`,
    shape: z.object({ key: z.base64(), key_id: z.string() }),
  });
  const { default: sodium } = await import("libsodium-wrappers");
  await sodium.ready;
  const sealed = sodium.crypto_box_seal(value, Uint8Array.from(Buffer.from(key, "base64")));
  await client.send({
    doing: `store the secret ${name}`,
    method: "PUT",
    path: `${client.repo}/actions/secrets/${name}`,
    body: { encrypted_value: Buffer.from(sealed).toString("base64"), key_id },
    shape: IGNORED,
  });
}
