import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { CarrelError, systemCode } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { githubSite, type Site } from "../../features/hosting/github-site.ts";

export interface AppSettings {
  appId: number;
  /** In PEM. */
  privateKey: string;
  webhookSecret: string;
  site: Site;
}

const WHERE = "on the App's page under Settings > Developer settings > GitHub Apps";

function keyFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new CarrelError(
      "usage",
      `The file that PRIVATE_KEY_PATH names cannot be read (${systemCode(error)}).`,
      "Point it at the .pem file that GitHub gave you for the App.",
    );
  }
}

/** Hosts often keep a variable on one line, so a key may come with `\n` written out, or in base64. */
function pemOf(given: string): string {
  const text = given.includes("-----BEGIN") ? given : Buffer.from(given, "base64").toString();
  try {
    const key = createPrivateKey(text.replaceAll("\\n", "\n"));
    return key.export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    throw new CarrelError(
      "usage",
      "The App's private key is not a whole key.",
      `Generate one ${WHERE}, and set PRIVATE_KEY_PATH to the .pem file.`,
    );
  }
}

/** Left to itself, Probot would accept webhooks signed with a well-known word, so nothing here has a default. */
export function appSettings(machine: Machine): AppSettings {
  const { APP_ID = "", PRIVATE_KEY = "", PRIVATE_KEY_PATH = "", WEBHOOK_SECRET = "" } = machine.env;
  const needed = {
    APP_ID,
    "PRIVATE_KEY (or PRIVATE_KEY_PATH)": PRIVATE_KEY.trim() || PRIVATE_KEY_PATH,
    WEBHOOK_SECRET,
  };
  const missing = Object.entries(needed).flatMap(([name, value]) => (value.trim() === "" ? [name] : []));
  if (missing.length > 0) {
    throw new CarrelError(
      "usage",
      `Carrel cannot serve without ${new Intl.ListFormat("en-GB").format(missing)}.`,
      `Register a GitHub App with the settings in app.yml. Its id, private key and webhook secret are ${WHERE}.`,
    );
  }
  if (!/^[1-9]\d*$/.test(APP_ID.trim())) {
    throw new CarrelError("usage", "APP_ID is not a number.", `Use the App ID, not the Client ID, ${WHERE}.`);
  }
  return {
    appId: Number(APP_ID),
    privateKey: pemOf(PRIVATE_KEY.trim() || keyFile(PRIVATE_KEY_PATH)),
    webhookSecret: WEBHOOK_SECRET,
    site: githubSite(machine),
  };
}
