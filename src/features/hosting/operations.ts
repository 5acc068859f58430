import { z } from "zod";
import { giteaAddress } from "../../base/forge/address.ts";
import { NO_INPUT, operation } from "../../kernel/operations/operation.ts";
import { askAboutLookUps } from "../holdings/init.ts";
import { GITEA_SERVE_PORT, GITEA_WEBHOOK_PATH, giteaVariable } from "./gitea-settings.ts";
import { githubSite, webAddress } from "./github-site.ts";
import { doctorText, giteaText, nextText, stepText, upgradeText } from "./text.ts";

const SERVER = `http://127.0.0.1:${GITEA_SERVE_PORT}`;

const DryRun = z.boolean().default(false).describe("say what would change, and change nothing");

const RepositoryName = z.string().transform((written, context) => {
  const [, owner, repo] = /^(\w[\w-]{0,38})\/(?!\.+$)([\w.-]{1,100}?)(?:\.git)?$/.exec(written) ?? [];
  if (owner && repo && !/^\.+$/.test(repo)) return { owner, repo };
  context.addIssue("Give your GitHub name, a slash, and a name with no spaces, such as ada/my-library.");
  return z.NEVER;
});

const setUpOnGitHub = operation({
  name: "github setup",
  does: "creates or adopts a private repository, and makes it the library's home; safe to repeat",
  returns: "`{library, url, mode, dryRun, steps: [{step, status, message}]}`",
  needs: "machine",
  input: z
    .object({
      repository: RepositoryName.describe("as OWNER/REPO"),
      dryRun: DryRun,
      sample: z.boolean().default(false).describe("if a library is founded, begin it with the sample notes"),
      lookUps: z
        .boolean()
        .optional()
        .describe(
          "if a library is founded, let it ask outside catalogues about works, and fetch those that you name",
        ),
      replaceKey: z.boolean().default(false).describe("store the model key even if the repository has one"),
      app: z.int().min(1).optional().describe("for the GitHub App with this ID, in place of the Action"),
      action: z.boolean().optional().describe("change back from an App to the Action"),
    })
    .refine(({ app, action }) => !(app && action), "--action cannot be used with --app."),
  async run(call, { repository, app, action, lookUps, ...options }) {
    const { folder, machine, ask, tell } = call;
    return (await import("./setup/github.ts")).setUpGitHub({
      ...options,
      folder,
      machine,
      address: { ...githubSite(machine), ...repository },
      servedBy: app ?? (action ? "action" : null),
      lookUps: lookUps ?? (() => askAboutLookUps(call)),
      ask: ask && ((question) => ask(question, { secret: true })),
      onStep: (step) => tell(stepText(step)),
    });
  },
  text: (setup) => nextText(setup),
  on: {
    cli: {
      usage: "<repository> --dry-run --sample --look-ups --no-look-ups --replace-key --app <id> --action",
    },
  },
});

const upgradeOnGitHub = operation({
  name: "github upgrade",
  does: "opens a pull request with this copy of Carrel, its workflow and fresh issue forms",
  returns: "`{files: [{path, change}], conflicts: [{path, place, yours, ours}], url}`",
  needs: "library",
  input: z.object({
    dryRun: DryRun,
    replaceWorkflow: z.boolean().default(false).describe("take this version's workflow, without your edits"),
  }),
  run: async ({ library }, { dryRun, replaceWorkflow }) =>
    (await import("./setup/upgrade.ts")).upgrade(library, dryRun, replaceWorkflow),
  text: (upgraded) => upgradeText(upgraded),
  verbatim: true,
  on: { cli: { usage: "--dry-run --replace-workflow" } },
});

const setUpOnGitea = operation({
  name: "gitea setup",
  does: "makes a private, protected repository the library's home, with your token in GITEA_TOKEN",
  returns: "`{url, dryRun, changes}`",
  needs: "machine",
  input: z.object({
    url: z.string().describe("the repository, as in http://localhost:3000/ada/library"),
    bot: z.string().default("carrel").describe("the account that Carrel posts as"),
    server: z.string().default(SERVER).describe("where Gitea will reach `carrel serve`"),
    dryRun: DryRun,
  }),
  async run({ folder, machine, progress }, { url, bot, server, dryRun }) {
    const [address, token] = [giteaAddress(url), giteaVariable(machine, "GITEA_TOKEN")];
    const webhook = {
      url: `${webAddress("--server", server) ?? SERVER}${GITEA_WEBHOOK_PATH}`,
      secret: giteaVariable(machine, "WEBHOOK_SECRET"),
    };
    const { setUpGitea } = await import("./setup/gitea.ts");
    return setUpGitea({ folder, machine, address, token, bot, webhook, dryRun, progress });
  },
  text: (home, _, { bot }) => giteaText(home, bot),
  on: { cli: { usage: "<url> --bot <login> --server <url> --dry-run" } },
});

const examine = operation({
  name: "doctor",
  does: "looks for faults in this machine, the library and its forge, and says how to fix each",
  returns: "`{ok, checks: [{check, status, message, fix}]}`",
  needs: "machine",
  input: NO_INPUT,
  run: async ({ folder, machine }) => (await import("./doctor/doctor.ts")).doctor(folder, machine),
  text: (examined) => doctorText(examined),
  exit: ({ ok }) => (ok ? 0 : 1),
  on: { cli: {} },
});

export const HOSTING_OPERATIONS = [setUpOnGitHub, upgradeOnGitHub, setUpOnGitea, examine];
