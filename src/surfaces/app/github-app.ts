import { Probot, ProbotOctokit } from "probot";
import { z } from "zod";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import { type Machine, secretsOf } from "../../base/core/machine.ts";
import { connectForge } from "../../base/forge/connect.ts";
import { descriptionEditIn } from "../../base/forge/description-edits.ts";
import { hintOf } from "../hint.ts";
import type { AppSettings } from "./app-settings.ts";
import { gitTokens } from "./git-token.ts";
import type { ServedRepository, Source } from "./source.ts";

const WEBHOOK_PATH = "/api/github/webhooks";
const TIMEOUT_MS = 30_000;

const Installation = z.object({ id: z.number(), suspended_at: z.string().nullish() });
const Repository = z.object({
  id: z.number(),
  name: z.string(),
  owner: z.object({ login: z.string() }),
  archived: z.boolean().default(false),
});
type Repository = z.infer<typeof Repository>;
const Origin = z.object({ installation: Installation, repository: Repository });
const SignInRefused = z.object({ status: z.literal([401, 404]) });

function newProbot({ appId, privateKey, webhookSecret, site }: AppSettings): Probot {
  return new Probot({
    appId,
    privateKey,
    secret: webhookSecret,
    baseUrl: site.api,
    // Failures reach the log in Carrel's words.
    logLevel: "fatal",
    // The forge's transport waits out rate limits and knows which requests are safe to repeat.
    Octokit: ProbotOctokit.defaults((options: object) => ({
      ...options,
      throttle: { enabled: false },
      retry: { enabled: false },
    })),
    request: {
      fetch: (url: string, init: RequestInit) =>
        fetch(url, { ...init, signal: init.signal ?? AbortSignal.timeout(TIMEOUT_MS) }),
    },
  });
}

/** A wrong id or key stops the server from starting. An outage does not, since it will pass. */
async function signIn(app: ProbotOctokit): Promise<void> {
  await app.request("GET /app").catch((error: unknown) => {
    if (!SignInRefused.safeParse(error).success) return;
    throw new CarrelError(
      "usage",
      "GitHub does not accept this App's id and private key.",
      "Check that APP_ID and the key belong to the same App, and that this machine's clock is right.",
    );
  });
}

/** Every repository on which a GitHub App is installed, and the App's webhooks. */
export async function githubApp(
  settings: AppSettings,
  machine: Machine,
  log: (message: string) => void,
): Promise<Source> {
  const probot = newProbot(settings);
  const app = await probot.auth();
  const secrets = [...secretsOf(machine), settings.privateKey];
  await signIn(app);

  function served(installation: number, { id, name: repo, owner }: Repository): ServedRepository {
    const name = `${owner.login}/${repo}`;
    return {
      key: `${installation} ${id} ${name}`,
      name,
      connect: async () => ({
        forge: connectForge({
          address: { ...settings.site, owner: owner.login, repo },
          octokit: await probot.auth(installation),
          checks: "runs",
          self: null,
          secrets,
        }),
        authorization: gitTokens(app, { installation, repository: id }, machine),
      }),
    };
  }

  async function repositoriesOf(installation: number): Promise<ServedRepository[]> {
    const octokit = await probot.auth(installation);
    const listed = await octokit.paginate("GET /installation/repositories", { per_page: 100 });
    const repositories = z.array(Repository).parse(listed);
    return repositories.filter(({ archived }) => !archived).map((one) => served(installation, one));
  }

  return {
    secrets,
    webhookPath: WEBHOOK_PATH,
    async repositories() {
      const listed = await app.paginate("GET /app/installations", { per_page: 100 });
      const found: ServedRepository[] = [];
      for (const { id, suspended_at } of z.array(Installation).parse(listed)) {
        if (suspended_at) continue;
        // One account's trouble must not keep the others waiting.
        await repositoriesOf(id).then(
          (repositories) => found.push(...repositories),
          (error: unknown) => log(`Installation ${id} is left for the next round: ${messageOf(error)}`),
        );
      }
      return found;
    },
    webhooks(listener) {
      probot.onAny(({ name, payload }) => {
        const hint = hintOf(name, payload);
        const origin = Origin.safeParse(payload).data;
        const edit = hint && descriptionEditIn(payload);
        if (edit && origin) listener.edited(served(origin.installation.id, origin.repository), edit);
        if (name === "installation" || name === "installation_repositories") listener.catchUp();
        else if (hint && origin) listener.hint(served(origin.installation.id, origin.repository), hint.sweep);
      });
      probot.onError(() =>
        log("A webhook was turned away. If GitHub sent it, WEBHOOK_SECRET is not the App's webhook secret."),
      );
      return probot.getNodeMiddleware({ path: WEBHOOK_PATH });
    },
  };
}
