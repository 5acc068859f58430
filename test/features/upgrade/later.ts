import { thisEdition } from "../../../src/features/upgrade/editions.ts";
import { type UpgradeOptions, type UpgradeResult, upgrade } from "../../../src/features/upgrade/upgrade.ts";
import { runtimeOn } from "../../../src/features.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { withSession } from "../../../src/kernel/operations/session.ts";
import type { Cli } from "../../support/cli.ts";

/** How a later Carrel's files differ from today's. */
export type Changes = Record<string, (today: string) => string>;

/** `carrel upgrade`, as a Carrel that ships other files would do it. */
export async function upgradeTo(
  { dir, env, time }: Cli,
  changes: Changes,
  options: UpgradeOptions = {},
  version?: string,
): Promise<UpgradeResult> {
  const edition = { ...thisEdition(), ...(version && { version }) };
  for (const [path, change] of Object.entries(changes))
    edition.files.set(path, change(edition.files.get(path) ?? ""));
  const library = await openLibrary(dir, runtimeOn({ env, now: () => new Date(time) }));
  try {
    return await withSession({ progress() {}, warn() {} }, library, (session) =>
      upgrade(session, options, edition),
    );
  } finally {
    await library.close();
  }
}
