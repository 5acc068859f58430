import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { CarrelError } from "../../../base/core/errors.ts";
import { cloneUrl } from "../../../base/forge/address.ts";
import type { AdminClient } from "../../../base/forge/admin/client.ts";
import {
  branchNames,
  type RepositoryFacts,
  readRepository,
  whoAmI,
} from "../../../base/forge/admin/repository.ts";
import { FolderHome } from "../../../base/git/folder-home.ts";
import type { Runtime } from "../../../kernel/feature-list.ts";
import { gitAuthorization } from "../../../kernel/library/credentials.ts";
import { LEFT_BY_FILE_BROWSERS } from "../../../kernel/library/found.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { findLibrary, locateLibrary, openRepository } from "../../../kernel/library/locate.ts";
import { assertFreeToMove, examineDestination } from "./destination.ts";
import { type Mode, modeOf } from "./github-files.ts";
import { assertScopes } from "./upgrade.ts";

/** How things stand before set-up changes anything. */
export interface Survey {
  login: string;
  folder: string;
  /** Null when the folder holds no library yet. */
  library: { templates: string[]; mode: Mode; isHome: boolean; allowsPublic: boolean } | null;
  /** Null when the repository is yet to be created. */
  facts: RepositoryFacts | null;
}

export interface GitHubAccess {
  client: AdminClient;
  token: string;
  machine: Runtime;
}

/** Throws for every problem that can be foreseen, so that a refused set-up has changed nothing. */
export async function survey(access: GitHubAccess, from: string): Promise<Survey> {
  const { client } = access;
  const { owner, repo } = client.address;
  const login = await whoAmI(client);
  assertScopes(client);
  const facts = await readRepository(client);
  if (facts?.permissions?.admin === false) {
    throw new CarrelError(
      "not-allowed",
      `${login} is not an administrator of ${owner}/${repo}.`,
      "Ask its owner to run this, or name a repository of your own.",
    );
  }
  if (facts?.archived)
    throw new CarrelError(
      "not-allowed",
      `${owner}/${repo} is archived.`,
      "Unarchive it under Settings, or name another.",
    );

  const folder = (await isLibrary(from)) || isVacant(from) ? from : join(from, repo);
  const library = (await isLibrary(folder)) ? await surveyLibrary(access, folder, facts !== null) : null;
  if (facts?.private === false && !library?.allowsPublic) {
    throw new CarrelError(
      "not-allowed",
      `${owner}/${repo} is public, so anyone could read your sources and all that is said. Carrel sent nothing.`,
      "Make it private, or set allow-public: true in the library's carrel.yml and commit that.",
    );
  }
  if (!library) await assertMayFound(client, folder, facts !== null);
  return { login, folder, library, facts };
}

/** Opens the library at GitHub if it lives there, and otherwise in its folder, whatever `origin` says. */
export async function withLibraryAt<T>(
  { client, token, machine }: GitHubAccess,
  { folder, isHome }: { folder: string; isHome: boolean },
  work: (library: Library) => Promise<T>,
): Promise<T> {
  const repository = await locateLibrary(folder, machine);
  repository.authorize(client.address.web, async () => gitAuthorization(token));
  const library = await openRepository({
    repository,
    machine,
    ...(!isHome && { home: new FolderHome(repository) }),
  });
  try {
    return await work(library);
  } finally {
    await library.close();
  }
}

async function surveyLibrary(
  access: GitHubAccess,
  folder: string,
  exists: boolean,
): Promise<Survey["library"]> {
  const { address } = access.client;
  const repository = await locateLibrary(folder, access.machine);
  let isHome = false;
  try {
    repository.authorize(address.web, async () => gitAuthorization(access.token));
    if (exists) ({ isHome } = await examineDestination(repository, address));
    else await assertFreeToMove(repository, address);
  } finally {
    await repository.close();
  }
  return withLibraryAt(access, { folder, isHome }, async (library) => ({
    templates: library.main.rules.templateNames(),
    allowsPublic: library.main.rules.settings()["allow-public"],
    mode: await modeOf(library),
    isHome,
  }));
}

async function assertMayFound(client: AdminClient, folder: string, exists: boolean): Promise<void> {
  const { owner, repo } = client.address;
  const branches = exists ? await branchNames(client) : [];
  if (branches.length > 0) {
    const isOne = branches.includes("record");
    throw new CarrelError(
      "bad-input",
      `${owner}/${repo} ${isOne ? "is a library already" : "holds commits that are not from a library"}, and Carrel changed nothing in it.`,
      isOne
        ? `Run this in its folder, or get one with \`git clone ${cloneUrl(client.address)}\`.`
        : "Name a new repository, or an empty one with no README.",
    );
  }
  if (!isVacant(folder))
    throw new CarrelError(
      "bad-input",
      `${folder} is not empty, and is not a library.`,
      "Name a new folder for the library with -C DIR.",
    );
}

async function isLibrary(folder: string): Promise<boolean> {
  const repository = await findLibrary(folder);
  await repository?.close();
  return repository !== null;
}

function isVacant(folder: string): boolean {
  if (!existsSync(folder)) return true;
  return (
    statSync(folder).isDirectory() &&
    readdirSync(folder).every((name) => LEFT_BY_FILE_BROWSERS.includes(name))
  );
}
