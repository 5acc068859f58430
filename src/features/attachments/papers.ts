import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LIMITS } from "../../base/core/limits.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { pullUrl } from "../../base/forge/address.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import { ensureBranch } from "../../kernel/proposals/branches.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { entriesText } from "../holdings/entries/added-text.ts";
import type { AddedFile } from "../holdings/intake/batch.ts";
import type { Arrival } from "../holdings/intake/gather.ts";
import { fileLimit } from "../holdings/intake/large-files.ts";
import { proposeFiles } from "../holdings/intake/propose.ts";
import { uploadLink } from "./advice.ts";
import { download } from "./download.ts";
import { type Attached, filesAttachedTo } from "./links.ts";

/**
 * Proposes the files that are attached to a message, and says what became of them. No model could read them yet, so that
 * is the whole response. Null when the message is for a model: it has no file, or she has asked again and none is new.
 */
export async function receivePapers(worker: Worker, message: Turn): Promise<string | null> {
  const { forge } = worker.library;
  const attached = filesAttachedTo(worker.library, message);
  if (!forge || attached.length === 0) return null;
  const again = `No model was asked. To have your message answered, write \`/retry ${message.id}\``;
  if (forge.kind === "github") {
    const text = `GitHub lets no bot download an attached file. To add it to the holdings, ${uploadLink(forge)}.`;
    return message.retried ? null : paragraphs(text, `${again} once the file is in.`);
  }
  const { files, problems, isNew, entered } = await propose(worker, message, attached);
  const allHeld = !isNew && files.every(({ sha256 }) => worker.library.main.manifest.files.get(sha256 ?? ""));
  if (message.retried && !isNew && allHeld && problems.length === 0) return null;
  const lines: string[] = [];
  for (const file of files) lines.push(await fateOf(worker, forge, file));
  return paragraphs(
    ...lines,
    entered,
    ...problems,
    problems.length > 0
      ? `No model was asked. Attach the file again, or ${uploadLink(forge)}. A question is answered when it is sent by itself.`
      : `${again}${allHeld ? "" : " after the merge"}.`,
  );
}

async function propose(
  worker: Worker,
  message: Turn,
  attached: Attached[],
): Promise<{ files: AddedFile[]; problems: string[]; isNew: boolean; entered?: string }> {
  const { library, progress } = worker;
  const limit = await fileLimit(library);
  const folder = await mkdtemp(join(tmpdir(), "carrel-attached-"));
  const arrivals: Arrival[] = [];
  const problems: string[] = [];
  try {
    for (const [place, link] of attached.entries()) {
      const file =
        place < LIMITS.filesPerPost
          ? await download(worker, message, link, limit)
          : { problem: `Only ${LIMITS.filesPerPost} files are taken from one message.` };
      if ("problem" in file) problems.push(`${code(link.name)} was not added. ${plain(file.problem)}`);
      else {
        const path = join(folder, String(place));
        await writeFile(path, file.bytes);
        arrivals.push({ path, name: file.name.split(/[\\/]/).at(-1) || "attachment" });
      }
    }
    if (arrivals.length === 0) return { files: [], problems, isNew: false };
    const reason = `${message.actor.name} attached this to ${message.id}`;
    const { files, proposal, ...read } = await proposeFiles(library, {
      actor: message.actor,
      arrivals,
      reason,
      progress,
    });
    const waiting =
      read.entries.length > 0 && proposal !== null && `They wait in ${proposalName(library, proposal)}.`;
    return { files, problems, isNew: proposal !== null, entered: paragraphs(entriesText(read), waiting) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Read from the record, so that it is as true after a run that was stopped half-way. */
async function fateOf(worker: Worker, forge: ForgeAddress, file: AddedFile): Promise<string> {
  const { name, title, reason, sha256 } = file;
  const { state, main } = worker.library;
  const named = title ? `${code(name)}, “${plain(title)}”,` : code(name);
  const fault = reason ? ` It cannot be read. ${plain(reason)}` : "";
  const item = state.items.get(`file:${sha256}`);
  if (item?.status !== "waiting")
    return `${named} ${main.manifest.files.get(sha256 ?? "") ? "is in the library already" : "was not added"}.${fault}`;
  const pull = await pullFor(worker, item.proposal);
  const next = pull ? `: [review #${pull}](${pullUrl(forge, pull)}).` : ". Its pull request will follow.";
  return `${named} is proposed for ${reason ? "quarantine" : "the holdings"}${next}${fault}`;
}

/** The pull request is opened before the response, which can then lead to it. */
async function pullFor({ library, connection }: Worker, number: number): Promise<number | null> {
  const proposal = library.state.proposals.get(number);
  if (!connection || !proposal || !library.mainIsApproved) return null;
  const isNew = library.home.tip(branchOf(number)) === null;
  await ensureBranch(library, number);
  await connection.pulls.ensure(number, isNew);
  return connection.pulls.numberOf(proposal);
}
