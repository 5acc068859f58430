import { createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { readJson } from "../../base/core/hash.ts";
import { type Machine, secretsOf } from "../../base/core/machine.ts";
import { giteaAddress } from "../../base/forge/address.ts";
import { GiteaSettings } from "../../base/forge/admin/gitea.ts";
import { connectForge } from "../../base/forge/connect.ts";
import { descriptionEditIn } from "../../base/forge/description-edits.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { refusedWith } from "../../base/forge/refusal.ts";
import { tokenOctokit } from "../../base/forge/token.ts";
import { Witness } from "../../base/forge/witness.ts";
import { GITEA_WEBHOOK_PATH, giteaVariable } from "../../features/hosting/gitea-settings.ts";
import { gitAuthorization } from "../../kernel/library/credentials.ts";
import { hintOf } from "../hint.ts";
import type { Access, ServedRepository, Source } from "./source.ts";

const Delivery = z.looseObject({
  repository: z.object({ full_name: z.string() }),
  sender: z.object({ login: z.string() }).nullish(),
});

function isSigned(request: IncomingMessage, body: Buffer, secret: string): boolean {
  const given = Buffer.from(String(request.headers["x-gitea-signature"]), "hex");
  const due = createHmac("sha256", secret).update(body).digest();
  return given.length === due.length && timingSafeEqual(given, due);
}

/** A token that could merge is refused, and so is the owner's own, with which her words would pass for a bot's. */
async function signIn(
  address: ForgeAddress,
  settings: GiteaSettings,
): Promise<{ self: string; address: ForgeAddress }> {
  const [self, found] = await Promise.all([settings.self(), settings.repository()]);
  const name = `${address.owner}/${address.repo}`;
  if (!self || !found?.permissions.push) {
    throw new CarrelError(
      "not-found",
      `There is no ${name} at ${address.web} that ${self?.login ?? "Carrel"} may write to.`,
      "Check the address, and run `carrel gitea setup` in the library.",
    );
  }
  if (found.permissions.admin) {
    throw new CarrelError(
      "not-allowed",
      `GITEA_BOT_TOKEN belongs to ${self.login}, who administers ${name}.`,
      "Use the token of Carrel's own account, which may only write.",
    );
  }
  return { self: self.login, address: { ...address, owner: found.owner.login, repo: found.name } };
}

/**
 * The named libraries on one Gitea, and its webhooks. They are named, and not listed, because anyone with an
 * account there can add the bot to a repository, and would then spend this machine's model key.
 */
export async function giteaBot(
  urls: string[],
  machine: Machine,
  log: (message: string) => void,
): Promise<Source> {
  const addresses = urls.map(giteaAddress);
  if (new Set(addresses.map(({ web }) => web)).size > 1) {
    throw new CarrelError(
      "usage",
      "The libraries are on more than one Gitea.",
      "Run a `carrel serve` for each.",
    );
  }
  const token = giteaVariable(machine, "GITEA_BOT_TOKEN");
  const secret = giteaVariable(machine, "WEBHOOK_SECRET");
  const secrets = [...secretsOf(machine), token];
  let login: string | undefined;

  async function connect(named: ForgeAddress, witness: Witness): Promise<Access> {
    const { self, address } = await signIn(named, new GiteaSettings(named, token, secrets));
    login = self;
    const octokit = tokenOctokit(address, token);
    return {
      forge: connectForge({ address, octokit, checks: "statuses", self, secrets, witness }),
      authorization: async () => gitAuthorization(token),
    };
  }

  const libraries = new Map<string, ServedRepository & { witness: Witness }>();
  for (const address of addresses) {
    const name = `${address.owner}/${address.repo}`;
    const witness = new Witness(machine.now());
    libraries.set(name.toLowerCase(), { key: name, name, witness, connect: () => connect(address, witness) });
    // A wrong token or name stops the server from starting. An outage does not, since it will pass.
    await connect(address, witness).catch((error: unknown) => {
      if ((error instanceof CarrelError && error.isBadInput) || refusedWith(error, 401, 403)) throw error;
    });
  }

  return {
    secrets,
    webhookPath: GITEA_WEBHOOK_PATH,
    repositories: async () => [...libraries.values()],
    webhooks: async (listener) => async (request, response) => {
      const body = await buffer(request);
      if (!isSigned(request, body, secret)) {
        log(
          "A webhook was turned away. If Gitea sent it, run `carrel gitea setup` again with this WEBHOOK_SECRET.",
        );
        return response.writeHead(400).end("The signature does not match.\n");
      }
      const event = String(request.headers["x-gitea-event"]);
      const delivery = readJson(body, Delivery);
      const library = libraries.get(delivery?.repository.full_name.toLowerCase() ?? "");
      library?.witness.note(readJson(body, z.unknown()));
      // Gitea has no bots: Carrel's account is like any other.
      const own = delivery?.sender?.login === login;
      const hint = hintOf(event, { ...delivery, sender: { type: own ? "Bot" : "User" } });
      const edit = own ? null : descriptionEditIn(readJson(body, z.unknown()));
      if (library && edit) listener.edited(library, edit);
      // Someone's command line may have pushed a proposal, which needs its pull request.
      if (library && (hint || (event === "push" && !own))) listener.hint(library, hint?.sweep ?? false);
      return response.writeHead(200).end("ok\n");
    },
  };
}
