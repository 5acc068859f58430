import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { code } from "../../../base/core/markdown-text.ts";
import { series } from "../../../base/core/words.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { scheduleOf } from "../../../kernel/reconciler/duties.ts";
import { missingBackup } from "../../backup/chores.ts";
import { lapseOf } from "../../backup/lapses.ts";
import { failedDrill } from "../../backup/results.ts";
import { folderDamage, folderSummary } from "../../custody/crawl/folder.ts";
import { inboxSummary } from "../../holdings/folder-inbox.ts";
import { looseFiles } from "../../holdings/intake/loose-files.ts";
import { rereadStanding } from "../../reread/due.ts";
import { upgradeNotice } from "../../upgrade/standing.ts";
import { GRACE_MS } from "../../upkeep/overdue.ts";
import { type Check, type Diagnosis, fault, ok, warning } from "./examination.ts";

export const UPKEEP_CHECKS: Record<string, Check<Library>> = {
  upkeep,
  backup,
  folder,
  store,
  inbox,
  reread,
  upgrade,
};

async function upgrade(library: Library): Promise<Diagnosis | null> {
  const notice = await upgradeNotice(library);
  return notice && warning(notice.summary, notice.remedy);
}

function reread(library: Library): Diagnosis | null {
  const standing = rereadStanding(library);
  if (!standing) return null;
  return standing.isDue
    ? warning(standing.summary, "Run `carrel reread`, which shows what would change.")
    : ok(standing.summary);
}

async function store(library: Library): Promise<Diagnosis | null> {
  const damage = await folderDamage(library);
  if (damage.length === 0) return null;
  const { summary, restore } = folderSummary(library.repository, damage);
  return fault(summary, `To restore, run: ${code(restore.join("; "))}`);
}

async function inbox(library: Library): Promise<Diagnosis | null> {
  const files = await looseFiles(library);
  if (files.length === 0) return null;
  const summary = inboxSummary(library, files);
  if (files.every(({ standing }) => standing === "waiting")) return ok(summary);
  return files.some(({ standing }) => standing === "new" || standing === "held")
    ? warning(summary, "Run `carrel maintain`, which takes in the inbox.")
    : warning(summary, "Move what you do not want out of store/inbox.");
}

function upkeep(library: Library): Diagnosis | null {
  const chores = library.state.features.all("chores");
  const now = library.machine.now().getTime();
  const overdue = chores.flatMap((chore) => {
    const schedule = scheduleOf(chore, library);
    return schedule && (schedule.misdated || Date.parse(schedule.due) + GRACE_MS < now)
      ? [{ ...chore, ...schedule }]
      : [];
  });
  // A chore that cannot run is reported by the backup check.
  if (overdue.length === 0 && chores.some((chore) => chore.obstacle?.(library))) return null;
  if (overdue.length === 0) return ok("No upkeep is overdue.");
  const late = overdue.map(({ name, due, last, misdated }) => {
    if (misdated)
      return `The ${name} is overdue: it would count from ${misdated.slice(0, 10)}, so a clock was wrong, or is.`;
    const done = last ? `was last done on ${last.slice(0, 10)}` : "has never been done";
    return `The ${name} is overdue since ${due.slice(0, 10)}, and ${done}.`;
  });
  const commands = series(overdue.map(({ command }) => `\`${command}\``));
  const cause = library.forge ? " Then see that the scheduled workflow, or the App, is running." : "";
  return warning(late.join(" "), `Run \`carrel maintain\`, or ${commands}.${cause}`);
}

function backup(library: Library): Diagnosis | null {
  const amiss = [missingBackup(library), failedDrill(library), lapseOf(library, "copy")].flatMap(
    (one) => one ?? [],
  );
  if (amiss.length === 0) return null;
  return warning(amiss.map(({ problem }) => problem).join(" "), amiss.map(({ remedy }) => remedy).join(" "));
}

function folder({ repository, machine: { env } }: Library): Diagnosis | null {
  const paths = [repository.dir, repository.commonDir].map((path) => realpathSync.native(path));
  const [service] = paths.flatMap((path) => syncingService(path) ?? markedService(path, env.HOME) ?? []);
  if (!service) return null;
  return warning(
    `This library is inside a folder that ${service} syncs. Syncing copies git's files one by one, and can corrupt the library.`,
    "Move it to a folder that is not synced, and use `carrel mirror` for a backup.",
  );
}

/** Synced folders that the path does not reveal: a Dropbox folder that was renamed, and a Mac whose Desktop and Documents are in iCloud. */
function markedService(path: string, home: string | undefined): string | null {
  for (let above = path; above !== dirname(above); above = dirname(above))
    if (existsSync(join(above, ".dropbox.cache"))) return "Dropbox";
  if (!home || !existsSync(home)) return null;
  const [top = ""] = relative(realpathSync.native(home), path).split("/");
  const inICloud = join(home, "Library", "Mobile Documents", "com~apple~CloudDocs", top);
  return ["Desktop", "Documents"].includes(top) && existsSync(inICloud) ? "iCloud" : null;
}

/** The names that each service gives to its own folder, on macOS, Windows and Linux. */
const SERVICES: [string, RegExp][] = [
  [
    "Google Drive",
    /^(Google ?Drive( File Stream)?|google-drive|gdrive|My Drive|Shared drives)$|^(GoogleDrive-.+@.+|google-drive:host=.+|My Drive \(.+\))$/i,
  ],
  ["Dropbox", /^(Dropbox|Dropbox \(.+\))$/i],
  ["iCloud", /^(iCloud ?Drive|com~apple~CloudDocs)$/i],
  ["OneDrive", /^(OneDrive|OneDrive - .+)$/i],
];

/** On macOS every such service keeps its folders under one of these, whatever the account is called. */
const MAC_CLOUD = /\/Library\/(?:CloudStorage\/(GoogleDrive|[^/-]+)|(Mobile Documents)(?:\/|$))/;

/** The service that syncs a folder, going by its real path. Null when there is none. */
export function syncingService(realPath: string): string | null {
  const path = realPath.replaceAll("\\", "/");
  const [, provider, iCloud] = MAC_CLOUD.exec(path) ?? [];
  if (iCloud) return "iCloud";
  const names = [...(provider ? [provider] : []), ...path.split("/")];
  return SERVICES.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0] ?? provider ?? null;
}
