import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { createEmulator } from "emulate";
import { parse } from "yaml";
import type { Machine } from "../../../src/base/core/machine.ts";

export const INSTALLATION = 7;
const APP_ID = 12_345;
const WEBHOOK_SECRET = "a-webhook-secret";
const OWNER_TOKEN = "a-token-of-adas";

/** The App is registered with what app.yml asks for, and nothing more. */
const MANIFEST = parse(readFileSync(new URL("../../../app.yml", import.meta.url), "utf8"));

export function newKey(): string {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return privateKey.export({ type: "pkcs1", format: "pem" }).toString();
}

export interface Emulator {
  /** Set up to be the App. */
  machine: Machine;
  /** A request of Ada's, or with another token. It is a POST if it has a body. */
  ask(path: string, options?: { body?: object; token?: string }): Promise<{ status: number; data: unknown }>;
  close(): Promise<void>;
}

/** `emulate`'s GitHub on loopback. Ada has two private repositories, and the App is installed on `library`. */
export async function startEmulator(webhookUrl: string): Promise<Emulator> {
  const key = newKey();
  const app = {
    app_id: APP_ID,
    slug: "carrel",
    name: "Carrel",
    private_key: key,
    permissions: MANIFEST.default_permissions,
    events: MANIFEST.default_events,
    webhook_url: webhookUrl,
    webhook_secret: WEBHOOK_SECRET,
    installations: [
      {
        installation_id: INSTALLATION,
        account: "ada",
        repository_selection: "selected",
        repositories: ["library"],
      },
    ],
  };
  const repos = ["library", "diary"].map((name) => ({ owner: "ada", name, private: true }));
  const emulator = await createEmulator({
    service: "github",
    hostname: "127.0.0.1",
    port: 0,
    seed: {
      tokens: { [OWNER_TOKEN]: { login: "ada" } },
      github: { users: [{ login: "ada" }], repos, apps: [app] },
    },
  });
  const api = `http://127.0.0.1:${new URL(emulator.url).port}`;
  const env = { APP_ID: String(APP_ID), PRIVATE_KEY: key, WEBHOOK_SECRET, GITHUB_API_URL: api };
  return {
    machine: { env, now: () => new Date() },
    async ask(path, { body, token = OWNER_TOKEN } = {}) {
      const response = await fetch(api + path, {
        headers: { authorization: `token ${token}` },
        ...(body && { method: "POST", body: JSON.stringify(body) }),
      });
      return { status: response.status, data: await response.json() };
    },
    close: () => emulator.close(),
  };
}
