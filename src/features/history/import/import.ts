import type { Stats } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Actor } from "../../../base/core/actor.ts";
import { decodeText } from "../../../base/core/decode.ts";
import { count } from "../../../base/core/words.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { draftRemoval, isSameWording, withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import type { OperationCall } from "../../../kernel/operations/operation.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import { readExport, readerOf } from "./exports.ts";
import type { LeftOut, PastTurn } from "./history.ts";
import { readLines } from "./json-lines.ts";
import { exportIn, manifestMembers, objectIn, partsMissing, partsNamedIn } from "./manifest.ts";
import {
  bufferSource,
  fileSource,
  isZip,
  type Member,
  type Source,
  wholeFile,
  zipMembers,
} from "./members.ts";

const TURNS_PER_ENTRY = 500;
const SNIFFED_BYTES = 4096;

export interface Imported {
  conversations: number;
  turns: number;
  /** For a ChatGPT or Claude export: what it holds that is not on the record. */
  leftOut?: LeftOut;
}

export interface Importing {
  library: Library;
  actor: Actor;
  /** The file's name, for the record and for errors. */
  name: string;
  progress?(message: string, share: number): void;
}

/** Imports a file, an export's folder, or for `-`, standard input. */
export async function importPath(importing: Importing, call: OperationCall, file: string): Promise<Imported> {
  const path = resolve(call.cwd, file);
  const found = file === "-" ? null : await statIfReadable(path).catch(() => null);
  if (found?.isDirectory()) return importExport(importing, await exportIn(importing.name, path));
  if (found?.isFile()) return importFile(importing, fileSource(path), dirname(path));
  // A pipe can only be read whole, and `read` also says what is wrong with a file that cannot be opened.
  return importFile(importing, bufferSource(await call.read(file)));
}

async function statIfReadable(path: string): Promise<Stats> {
  await access(path, constants.R_OK);
  return stat(path);
}

/** Tells a zip file, an export's JSON, a manifest and JSON Lines apart by their content. It lies in `folder`, if in any. */
export async function importFile(importing: Importing, source: Source, folder?: string): Promise<Imported> {
  const { name } = importing;
  if (isZip(source)) return importExport(importing, await zipMembers(name, source));
  const file = wholeFile(name, source);
  const opening = decodeText(source.read(0, SNIFFED_BYTES))?.text ?? "";
  if (/^\s*\[/.test(opening)) return importExport(importing, [file]);
  const json = objectIn(file.read());
  const parts = partsNamedIn(name, json);
  if (parts && folder === undefined) throw partsMissing(name, parts);
  if (parts && folder) return importExport(importing, await manifestMembers(name, parts, folder));
  // A conversation that is cut short gets an export's error, which names the place.
  const isConversation = json
    ? readerOf(json) !== null
    : /"(mapping|chat_messages)"\s*:\s*[[{]/.test(opening);
  return isConversation
    ? importExport(importing, [file])
    : record(importing, readLines(name, file.read()), "own");
}

async function importExport(importing: Importing, members: Member[]): Promise<Imported> {
  const { turns, leftOut } = readExport(members);
  return { ...(await record(importing, turns, "export")), leftOut };
}

/** Her own file may go back to an earlier wording. An export that does so is only an older export. */
type Origin = "own" | "export";

async function record(importing: Importing, past: PastTurn[], origin: Origin): Promise<Imported> {
  const { library, actor, name, progress } = importing;
  const total: Imported = { conversations: 0, turns: 0 };
  for (let start = 0; start < past.length; start += TURNS_PER_ENTRY) {
    if (start > 0) progress?.(`Importing ${count(past.length, "turn")}`, start / past.length);
    const added = await library.append(
      ({ turns }: Imported) => ({
        subject: `Import ${count(turns, "turn")}`,
        actor,
        reason: `Bring in the history from ${name}`,
      }),
      (draft) => draftTurns(draft, importing, past.slice(start, start + TURNS_PER_ENTRY), origin),
    );
    total.conversations += added.conversations;
    total.turns += added.turns;
  }
  return total;
}

function draftTurns(draft: Drafting, importing: Importing, past: PastTurn[], origin: Origin): Imported {
  const { state } = draft;
  const { library, actor: importer } = importing;
  const { template } = library.main.rules.settings();
  const opened = new Map<string, string>();
  const renamed = new Set<string>();
  let turns = 0;
  for (const { conversation: key, id, actor, said, ...words } of past) {
    const { text, removed } = withoutKeys(library, words.text);
    const title = withoutKeys(library, words.title).text;
    const alias = `import:${key}`;
    const known = state.conversations.last("alias", alias, 1)[0];
    const conversation =
      known?.id ?? opened.get(alias) ?? draft.conversation({ title, template, alias }, importer);
    if (!known) opened.set(alias, conversation);

    const turnAlias = `import:${conversation}:${id}`;
    const wordings = state.turns.where("alias", turnAlias);
    const latest = state.turnByAlias(turnAlias);
    const compared = origin === "export" || !latest ? wordings : [latest];
    // A new wording must not bring back what she withheld.
    if (latest?.withdrawn || compared.some((turn) => isSameWording(library, turn, text))) continue;
    const turn = draft.turn({
      conversation,
      kind: "imported",
      actor,
      text,
      said,
      alias: turnAlias,
      replaces: latest?.id,
    });
    draftRemoval(draft, { removed, about: `turn:${turn}`, place: `The imported turn ${turn}` });
    if (title !== words.title)
      draftRemoval(draft, {
        removed: 1,
        about: `title:${conversation}`,
        place: `The title of ${conversation}`,
      });
    turns++;

    // Only an export with something new can be taken to have the later title. A name that she gave here stays.
    const isRetitled = origin === "export" && known && !known.renamed && title && known.title !== title;
    if (isRetitled && !renamed.has(conversation)) {
      draft.add({ type: "conversation.changed", conversation, title, actor: importer });
      renamed.add(conversation);
    }
  }
  return { conversations: opened.size, turns };
}
