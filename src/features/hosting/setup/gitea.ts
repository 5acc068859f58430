import { CarrelError } from "../../../base/core/errors.ts";
import { secretsOf } from "../../../base/core/machine.ts";
import { homeUrl } from "../../../base/forge/address.ts";
import {
  type Fields,
  type GiteaRepository,
  GiteaSettings,
  holdsFields,
} from "../../../base/forge/admin/gitea.ts";
import type { Label } from "../../../base/forge/admin/repository.ts";
import { connectForge } from "../../../base/forge/connect.ts";
import type { ForgeAddress } from "../../../base/forge/forge.ts";
import { sameLogin } from "../../../base/forge/responses.ts";
import { tokenOctokit } from "../../../base/forge/token.ts";
import type { Repository } from "../../../base/git/repository.ts";
import type { Runtime } from "../../../kernel/feature-list.ts";
import { gitAuthorization } from "../../../kernel/library/credentials.ts";
import { readSettings } from "../../../kernel/library/governance/files.ts";
import { locateLibrary } from "../../../kernel/library/locate.ts";
import { ALARM_LABEL } from "../../alarms/alarms.ts";
import { IGNORED_LABEL } from "../../conversation/forge/new-posts.ts";
import { assertFreeToMove, examineDestination } from "./destination.ts";
import { moveLibrary } from "./move.ts";

export interface GiteaSetup {
  folder: string;
  machine: Runtime;
  address: ForgeAddress;
  /** The owner's token. */
  token: string;
  /** The login of the account that Carrel posts as. */
  bot: string;
  webhook: { url: string; secret: string };
  dryRun: boolean;
  progress(message: string): void;
}

export interface GiteaHome {
  url: string;
  dryRun: boolean;
  /** What was changed, or would be, in order. */
  changes: string[];
}

interface Change {
  what: string;
  make(): Promise<unknown>;
}

const SETTINGS: Fields = {
  has_issues: true,
  has_pull_requests: true,
  // Gitea would run a library's GitHub workflows, and a push from one could not be told from a person's.
  has_actions: false,
  // With these, Gitea may name a merger who did not merge.
  allow_manual_merge: false,
  autodetect_manual_merge: false,
};

const EVENTS = ["push", "issues", "issue_comment", "pull_request"];

/** A protected branch can be neither deleted nor rewritten. Any writer's command line may add to the record. */
export function protections(owner: string): Record<string, Fields> {
  const growing = { enable_push: true, enable_force_push: false, unprotected_file_patterns: "" };
  return {
    main: {
      ...growing,
      enable_push_whitelist: true,
      push_whitelist_usernames: [owner],
      push_whitelist_deploy_keys: false,
      enable_merge_whitelist: true,
      merge_whitelist_usernames: [owner],
      enable_status_check: true,
      status_check_contexts: ["scribe", "governance"],
    },
    record: { ...growing, enable_push_whitelist: false },
  };
}

/** Makes a private repository on Gitea the library's home. It looks at everything before it changes anything. */
export async function setUpGitea(given: GiteaSetup): Promise<GiteaHome> {
  const settings = new GiteaSettings(given.address, given.token, secretsOf(given.machine));
  const repository = await locateLibrary(given.folder, given.machine);
  let setup: GiteaSetup;
  let changes: Change[];
  try {
    await assertFreeToMove(repository, given.address);
    const owner = await ownerOf(given, settings);
    const found = await settings.repository();
    setup = { ...given, address: { ...given.address, owner, repo: found?.name ?? given.address.repo } };
    changes = await plan(setup, settings, found, repository);
  } finally {
    await repository.close();
  }
  for (const { what, make } of setup.dryRun ? [] : changes) {
    setup.progress(what);
    await make();
  }
  // If the repository was origin already, the record may still have to learn that it is the home.
  if (!setup.dryRun) await move(setup);
  return { url: homeUrl(setup.address), dryRun: setup.dryRun, changes: changes.map(({ what }) => what) };
}

/** Her login as Gitea spells it, once both accounts are known to be fit. */
async function ownerOf({ address, bot }: GiteaSetup, settings: GiteaSettings): Promise<string> {
  const self = await settings.self();
  if (!self) throw new CarrelError("not-found", `There is no Gitea at ${address.web}.`, "Check the address.");
  if (!sameLogin(self.login, address.owner)) {
    throw new CarrelError(
      "not-allowed",
      `GITEA_TOKEN belongs to ${self.login}, and the address names ${address.owner}. On Gitea a library is kept in the account of the one person who decides.`,
      `Use her token, or the address ${homeUrl({ ...address, owner: self.login })}.`,
    );
  }
  const account = await settings.account(bot);
  if (!account || account.id === self.id || account.is_admin) {
    throw new CarrelError(
      "bad-input",
      account
        ? `Carrel cannot post as ${bot}, who could merge.`
        : `Gitea has no account named ${bot} for Carrel to post as.`,
      `Make an ordinary account for Carrel at ${address.web}/-/admin/users/new, and name it with --bot.`,
    );
  }
  return self.login;
}

async function plan(
  setup: GiteaSetup,
  settings: GiteaSettings,
  found: GiteaRepository | null,
  repository: Repository,
): Promise<Change[]> {
  const { address, bot, webhook } = setup;
  if (found && !found.private) {
    throw new CarrelError(
      "not-allowed",
      `${address.owner}/${address.repo} is public, and would show everything that is said in the library.`,
      `Make it private at ${homeUrl(address)}/settings, or name a new repository.`,
    );
  }
  repository.authorize(address.web, async () => gitAuthorization(setup.token));
  const isHome = found && (await examineDestination(repository, address)).isHome;
  if (!isHome) await assertOneMayDecide(setup, repository);
  const changes: Change[] = [];
  const unless = (done: unknown, what: string, make: Change["make"]): void => {
    if (!done) changes.push({ what, make });
  };

  unless(found, `Create the private repository ${address.owner}/${address.repo}`, () =>
    settings.createRepository(),
  );
  unless(
    found && holdsFields(found, SETTINGS),
    "Turn on issues and pull requests; turn off Actions and manual merges",
    () => settings.configure(SETTINGS),
  );
  unless(isHome, "Push the library, with its history and open proposals", () => move(setup));
  for (const [branch, fields] of Object.entries(protections(address.owner))) {
    const held = found && (await settings.protection(branch));
    const rule = branch === "main" ? `only ${address.owner} may merge or push` : "it can only grow";
    unless(held && holdsFields(held, fields), `Protect ${branch}: ${rule}`, () =>
      settings.protect(branch, fields),
    );
  }
  unless(found && (await settings.roleOf(bot)) === "write", `Add ${bot} as a writer`, () =>
    settings.addWriter(bot),
  );
  const labels = found ? await settings.labels() : [];
  for (const label of await labelsFor(repository))
    unless(labels.includes(label.name), `Add the label ${label.name}`, () => settings.addLabel(label));

  // Gitea neither shows nor changes a webhook's secret, so the only way to be sure of it is a new webhook.
  const path = new URL(webhook.url).pathname;
  const old = (found ? await settings.hooks() : []).filter(({ url }) => url.endsWith(path));
  changes.push({
    what: `${old.length > 0 ? "Renew the" : "Add a"} webhook to ${webhook.url}`,
    async make() {
      await settings.addHook(webhook.url, webhook.secret, EVENTS);
      for (const { id } of old) await settings.removeHook(id);
    },
  });
  return changes;
}

function move({ address, token, folder, machine, bot }: GiteaSetup): Promise<void> {
  const octokit = tokenOctokit(address, token);
  const secrets = secretsOf(machine);
  const forge = connectForge({ address, octokit, checks: "statuses", self: bot, secrets });
  return moveLibrary({ folder, machine, forge, token });
}

/** Once there, nobody could second a change to the rules, not even the one that switches the rule off. */
async function assertOneMayDecide({ machine }: GiteaSetup, repository: Repository): Promise<void> {
  const main = await repository.resolve("refs/heads/main");
  const settings = readSettings(machine.features, main ? await repository.read(main, "carrel.yml") : null);
  if (!settings?.["two-person"]) return;
  throw new CarrelError(
    "not-allowed",
    "This library has the two-person rule, and on Gitea the owner is the only administrator.",
    "Put `two-person: false` in `carrel.yml` where the library is now, and run set-up again.",
  );
}

async function labelsFor(repository: Repository): Promise<Label[]> {
  const files = await repository.git(["ls-tree", "--name-only", "refs/heads/main", "templates/"]);
  const templates = [...files.matchAll(/^templates\/([a-z0-9-]+)\.yml$/gm)].map(([, name]) => ({
    name: `template:${name}`,
    color: "#1d76db",
    description: `Hold this conversation with the ${name} template`,
  }));
  return [
    { name: ALARM_LABEL, color: "#b60205", description: "Something needs the owner's attention" },
    { name: IGNORED_LABEL, color: "#cccccc", description: "Carrel neither records nor answers this issue" },
    ...templates,
  ];
}
