import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { CarrelError } from "../../../base/core/errors.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../../base/core/words.ts";
import { localModels } from "../../../base/local-models/installed.ts";
import { EMBEDDING_CHORE } from "../../../features/embeddings/chore.ts";
import { doctor } from "../../../features/hosting/doctor/doctor.ts";
import { installModels } from "../../../features/local-models/install.ts";
import { outcomeText } from "../../../features/local-models/text.ts";
import { maintain } from "../../../features/upkeep/maintain.ts";
import { type OperationCall, operationsOn } from "../../../kernel/operations/operation.ts";
import { perform, withLibrary } from "../../../kernel/operations/perform.ts";
import { assertPrivate, localWorker, withSession } from "../../../kernel/operations/session.ts";
import { blaming, Mistake } from "../requests.ts";
import type { TaskName } from "../ways/ways.ts";

export interface Outcome {
  /** Markdown. */
  text: string;
  ok: boolean;
}

export type Fields = Record<string, string | undefined>;
type Task = (call: OperationCall, fields: Fields) => Promise<Outcome>;

const reason = "Asked for in the workbench";

/** What the command of this name would do and print, with its warnings. */
async function performed(call: OperationCall, name: string, input: object = {}): Promise<Outcome> {
  const operation = operationsOn(call.machine.features, "cli").find((one) => one.name === name);
  if (!operation) throw new CarrelError("not-found", `This Carrel has no ${name}.`, "");
  const warnings: string[] = [];
  const warn = (words: string): void => void warnings.push(words);
  const { text, exit } = await perform(operation, { ...call, warn }, input, { text: true });
  return { ok: exit === 0, text: paragraphs(String(text), ...warnings) || "There was nothing to do." };
}

/** In a browser there is no folder from which a relative path could count. */
function backupAddress(typed: string): string {
  const address = typed.replace(/^~(?=[/\\])/, () => homedir());
  if (isAbsolute(address) || /^[^/]*:/.test(address)) return address;
  throw new Mistake(
    "backup",
    "Give the folder's whole path, such as /Volumes/Backup/library or E:\\library.",
  );
}

async function examine({ folder, machine }: OperationCall): Promise<Outcome> {
  const { ok, checks } = await doctor(folder, machine);
  const section = (status: string, heading: (number: number) => string): string => {
    const lines = checks.flatMap((one) =>
      one.status === status ? plain(`${one.message} ${one.fix ?? ""}`) : [],
    );
    return lines.length > 0 ? paragraphs(`**${heading(lines.length)}**`, bullets(lines)) : "";
  };
  const text = paragraphs(
    section("fault", (number) => count(number, "fault")) || "No fault was found.",
    section("warning", (number) => count(number, "warning")),
    section("ok", () => "In order"),
  );
  return { ok, text };
}

function embed(call: OperationCall): Promise<Outcome> {
  return withLibrary(call, (library) =>
    withSession(call, library, async (session) => {
      await assertPrivate(session);
      const { chores } = await maintain(localWorker(session), {
        chores: [EMBEDDING_CHORE],
        model: call.model,
      });
      const report = chores.find(({ name }) => name === EMBEDDING_CHORE.name);
      if (!report) return { ok: false, text: "There is no embedding model to prepare them with." };
      const idle =
        report.outcome === "claimed" ? "They are being prepared already." : "Every passage is prepared.";
      return { ok: report.outcome !== "failed", text: plain(report.summary ?? idle) };
    }),
  );
}

/** The holdings are prepared at once, so that search by meaning works when this ends. */
async function install(call: OperationCall, { multilingual }: Fields): Promise<Outcome> {
  const installed = await installModels(call, { multilingual: multilingual !== undefined });
  const embedded = localModels(call.machine).embedding ? await embed(call) : null;
  return {
    ok: installed.failed.length === 0 && (embedded?.ok ?? true),
    text: paragraphs(outcomeText(installed, embedded !== null), embedded?.text),
  };
}

export const TASKS: Record<TaskName, Task> = {
  maintain: (call) => performed(call, "maintain"),
  mirror: (call, { backup = "" }) =>
    blaming("backup", () =>
      performed(call, "mirror", { reason, backup: backup.trim() ? backupAddress(backup.trim()) : undefined }),
    ),
  drill: (call) => performed(call, "drill", { reason }),
  forget: (call) => performed(call, "mirror", { reason, forget: "backup" }),
  check: (call) => performed(call, "check"),
  crawl: (call) => performed(call, "crawl", { reason }),
  replay: (call) => performed(call, "replay"),
  doctor: examine,
  reread: (call) => performed(call, "reread"),
  upgrade(call, { take = "", again }) {
    const files = take.split(/[\s,]+/).filter(Boolean);
    const input = { again: again !== undefined, take: files.length > 0 ? files : undefined };
    return files.length > 0
      ? blaming("take", () => performed(call, "upgrade", input))
      : performed(call, "upgrade", input);
  },
  install,
  embed,
  remove: (call) => performed(call, "models remove"),
};
