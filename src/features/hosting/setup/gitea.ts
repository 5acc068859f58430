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
import type { Forge, ForgeAddress } from "../../../base/forge/forge.ts";
import { DASHBOARD_LABEL } from "../../../base/forge/marker.ts";
import { sameLogin } from "../../../base/forge/responses.ts";
import { tokenOctokit } from "../../../base/forge/token.ts";
import type { Repository } from "../../../base/git/repository.ts";
import type { Runtime } from "../../../kernel/feature-list.ts";
import { gitAuthorization } from "../../../kernel/library/credentials.ts";
import { readSettings } from "../../../kernel/library/governance/files.ts";
import { homeChanges } from "../../../kernel/library/home-page.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { locateLibrary, openRepository } from "../../../kernel/library/locate.ts";
import { ALARM_LABEL } from "../../alarms/alarm-issue.ts";
import { IGNORED_LABEL } from "../../conversation/forge/new-posts.ts";
import { assertFreeToMove, examineDestination } from "./destination.ts";
import { furnishFrontPage, isDashboardDue, PIN_DASHBOARD, type Pins } from "./front-page.ts";
import { moveLibrary } from "./move.ts";
import { fitMain } from "./upgrade.ts";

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

const PUSH = "Push the library, with its history and open proposals";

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
  const last = await dashboardStep(
    setup,
    settings,
    changes.some(({ what }) => what === PUSH),
  );
  for (const what of setup.dryRun ? [] : last) setup.progress(what);
  return {
    url: homeUrl(setup.address),
    dryRun: setup.dryRun,
    changes: [...changes.map(({ what }) => what), ...last],
  };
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
  unless(isHome, PUSH, () => move(setup));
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
  unless(
    found && !(await settings.isWatched()),
    "Unwatch the repository, so that you are e-mailed replies, new proposals and alarms, and not every push",
    () => settings.unwatch(),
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

function forgeOf({ address, token, machine, bot }: GiteaSetup): Forge {
  const octokit = tokenOctokit(address, token);
  return connectForge({ address, octokit, checks: "statuses", self: bot, secrets: secretsOf(machine) });
}

function move(setup: GiteaSetup): Promise<void> {
  const { address, token, folder, machine } = setup;
  const prepare = async (library: Library): Promise<void> =>
    fitMain(library, await homeChanges(library, address), "Fit the library for Gitea");
  return moveLibrary({ folder, machine, forge: forgeOf(setup), token, prepare });
}

/** What was done for the dashboard, or would be. It needs the library at its new home, so it cannot be planned with the rest. */
async function dashboardStep(
  setup: GiteaSetup,
  settings: GiteaSettings,
  isMoving: boolean,
): Promise<string[]> {
  const { address, token, folder, machine, dryRun } = setup;
  if (dryRun && isMoving) return [PIN_DASHBOARD];
  const pins: Pins = {
    isPinned: (issue) => settings.isPinned(issue),
    pin: (issue) => settings.pin(issue).then(() => null),
  };
  const repository = await locateLibrary(folder, machine);
  repository.authorize(address.web, async () => gitAuthorization(token));
  const library = await openRepository({ repository, machine, forge: address });
  try {
    if (dryRun) return (await isDashboardDue(library, forgeOf(setup), pins)) ? [PIN_DASHBOARD] : [];
    const { status, message } = await furnishFrontPage(library, forgeOf(setup), pins);
    return status === "kept" ? [] : [status === "done" ? PIN_DASHBOARD : message];
  } finally {
    await library.close();
  }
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
    { name: DASHBOARD_LABEL, color: "#0e8a16", description: "The issue in which Carrel lists what waits" },
    ...templates,
  ];
}
