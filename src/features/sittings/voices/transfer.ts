import { mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { decodeText } from "../../../base/core/decode.ts";
import { CarrelError, systemCode } from "../../../base/core/errors.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { count, hyphenated, paragraphs, series } from "../../../base/core/words.ts";
import { draftRemoval, withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { howToAccept, proposalHeading } from "../../../kernel/library/proposal-name.ts";
import { operation, Reason } from "../../../kernel/operations/operation.ts";
import { assertPrivate, catchUp } from "../../../kernel/operations/session.ts";
import { personaFiles, personaOf, RECORDS_FILE, recreationOf } from "./persona.ts";
import { readPersona } from "./persona-reader.ts";
import { proposeVoice } from "./proposal-kind.ts";
import { type TextFile, voicePath } from "./voice-file.ts";

/** Links are not followed, so that a folder from elsewhere cannot bring in one of her other files. */
async function textsIn(folder: string): Promise<{ files: TextFile[]; skipped: string[] }> {
  const files: TextFile[] = [];
  const skipped: string[] = [];
  let room = LIMITS.governanceBytes;
  async function walk(within: string): Promise<void> {
    const entries = await readdir(join(folder, within), { withFileTypes: true }).catch(() => {
      const happened = `${join(folder, within)} is not a folder that can be read.`;
      throw new CarrelError("bad-input", happened, "Name the folder that holds the persona's files.");
    });
    for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
      const name = `${within}${entry.name}`;
      if (entry.name.startsWith(".")) continue;
      if (entry.isDirectory()) await walk(`${name}/`);
      else if (entry.isFile() && (name === RECORDS_FILE || /\.(md|markdown|txt)$/i.test(name)))
        await read(name);
      else skipped.push(name);
    }
  }
  async function read(name: string): Promise<void> {
    room -= (await stat(join(folder, name))).size;
    if (room < 0) {
      const happened = `The text in ${folder} is over the limit of ${inMib(LIMITS.governanceBytes)}.`;
      throw new CarrelError("bad-input", happened, "Name a folder that holds one persona and nothing else.");
    }
    const text = decodeText(await readFile(join(folder, name)))?.text.replace(/\r\n?/g, "\n");
    if (text?.trim()) files.push({ name, text: stripVTControlCharacters(text).replaceAll("\0", "") });
    else skipped.push(name);
  }
  await walk("");
  return { files, skipped };
}

function contents({ charter, memory }: { charter: string[]; memory: number }): string {
  return `its charter (${series(charter)}) and ${count(memory, "line")} of memory`;
}

export const writeVoice = operation({
  name: "voices export",
  does: "writes a voice's charter, memory and track record into a new folder",
  returns: "`{voice, charter, memory}`",
  needs: "library",
  input: z.object({ name: z.string(), dir: z.string() }),
  async run({ library, cwd }, { name, dir }) {
    const folder = resolve(cwd, dir);
    const voice = hyphenated(name);
    if (!library.main.rules.has(voicePath(voice)))
      throw new CarrelError("not-found", `There is no voice ${name}.`, "`carrel say /voices` lists them.");
    const present = await readdir(folder).catch((error: unknown) =>
      systemCode(error) === "ENOENT" ? [] : null,
    );
    if (present?.length !== 0)
      throw new CarrelError("bad-input", `${folder} is not an empty folder.`, "Name a new one.");
    const today = timestamp(library.machine.now()).slice(0, 10);
    const persona = personaOf(library, voice, clip(basename(library.repository.dir), 100), today);
    await mkdir(folder, { recursive: true });
    for (const file of personaFiles(persona))
      await writeFile(join(folder, file.name), file.text, { flag: "wx" });
    return { voice, charter: persona.charter.map((file) => file.name), memory: persona.memory.length };
  },
  text: (exported, _, { dir }) =>
    `Wrote ${exported.voice} to ${dir}, with ${contents(exported)}. A memory can tell of your conversations, so read it before you share it.`,
  verbatim: true,
  on: { cli: { usage: "<name> <dir>" } },
});

export const readVoice = operation({
  name: "voices import",
  does: "proposes a voice, re-created from an export or from a folder of Markdown",
  returns: "`{voice, charter, memory, proposal, skipped}`",
  needs: "session",
  input: z.object({
    dir: z.string(),
    reason: Reason.optional(),
    as: z.string().optional().describe("its name here (default: the name that it had)"),
  }),
  async run({ session, cwd }, { dir, reason, as }) {
    const folder = resolve(cwd, dir);
    if (!reason?.trim())
      throw new CarrelError("usage", "That needs a reason.", "Give one with --reason TEXT.");
    const { library, actor } = session;
    const { files: read, skipped } = await textsIn(folder);
    const files = read.map(({ name, text }) => ({ name, ...withoutKeys(library, text) }));
    const persona = readPersona(basename(folder), files);
    await assertPrivate(session);
    await catchUp(session);
    const proposed = recreationOf(library, persona, as);
    const heading = { subject: `Propose the voice ${proposed.voice}`, actor, reason };
    const proposal = await library.append(heading, (draft) => {
      for (const { name, removed } of files)
        draftRemoval(draft, { removed, about: `voice:${proposed.voice}/${name}`, place: `The file ${name}` });
      return proposeVoice(draft, proposed, reason, actor);
    });
    await catchUp(session);
    const charter = persona.charter.map((file) => file.name);
    return { voice: proposed.voice, charter, memory: persona.memory.length, proposal, skipped };
  },
  text(imported, { library }) {
    const { voice, proposal, skipped } = imported;
    return paragraphs(
      `${proposalHeading(library, proposal)} would re-create ${voice} as a new expression, with ${contents(imported)}.`,
      skipped.length > 0 && `Left out, as empty or not Markdown: ${series(skipped)}.`,
      howToAccept(library, proposal),
    );
  },
  verbatim: true,
  on: { cli: { usage: "<dir> --reason <text> --as <name>" } },
});
