import { resolve } from "node:path";
import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { localModels } from "../../base/local-models/installed.ts";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { modelsOffer } from "../local-models/text.ts";
import { addedByNameText, addNamed, exitAfter } from "./fetch/add-named.ts";
import { askAboutLookUps, copyPractice, init } from "./init.ts";

import { watch } from "./watch.ts";

const Merge = z.boolean().optional().describe("accept the files at once");

const initLibrary = operation({
  name: "init",
  does: "founds a library in a new folder",
  returns: "`{library}`",
  needs: "machine",
  input: z.object({
    dir: z.string(),
    sample: z.boolean().optional().describe("begin with a few notes on caffeine and sleep"),
    lookUps: z
      .boolean()
      .optional()
      .describe("let it ask outside catalogues about works, and fetch those that you name"),
  }),
  async run(call, { dir, sample, lookUps }) {
    const options = { sample, lookUps: lookUps ?? (await askAboutLookUps(call)) };
    return { library: await init(resolve(call.cwd, dir), call.machine, options) };
  },
  text({ library }, { machine }, { sample }) {
    const offer = modelsOffer(machine);
    const next = sample ? 'carrel say "How does caffeine affect sleep?"' : "carrel add PATH --merge";
    return paragraphs(
      `Founded a library in ${plain(library)}.`,
      offer ? `${offer} To have them, run \`carrel models install\`.` : "",
      `Next, from that folder: \`${next}\``,
    );
  },
  on: { cli: { usage: "<dir> --sample --look-ups --no-look-ups" } },
});

const practice = operation({
  name: "practice",
  does: "writes a small Zotero export and a chapter, both made up, to practise on",
  returns: "`{folder}`",
  needs: "machine",
  input: z.object({ dir: z.string().describe("a new or empty folder") }),
  run: async ({ cwd }, { dir }) => ({ folder: await copyPractice(resolve(cwd, dir)) }),
  text: ({ folder }) =>
    `Wrote a Zotero export, \`My Library\`, and \`chapter.docx\` in ${plain(folder)}. Their studies are made up, so keep them out of a real library.`,
  on: { cli: { usage: "<dir>" } },
});

const addFiles = operation({
  name: "add",
  does: "proposes PDF, Word, HTML, EPUB, LaTeX, JATS, Markdown and text files for the holdings, and the entries of BibTeX, RIS, CSL-JSON and Zotero RDF catalogues",
  returns:
    "`{proposal, files, merged, url}`, and `tags: [{tag, works}]` when folders' names were offered; `entries` and `catalogues` when a catalogue was read. With an identifier or an address, also `fetched: [{asked, outcome, work, version, retracted, waitsIn, notes}]`",
  needs: "session",
  input: z.object({
    paths: z
      .array(z.string())
      .min(1)
      .describe("files or folders; or works to fetch, by DOI, arXiv number, PMID or web address"),
    merge: Merge,
    tags: z.boolean().optional().describe("offer the names of folders as tags, as is usual"),
    reason: Reason.optional(),
  }),
  run: ({ session, cwd, model, progress }, { paths, ...options }) =>
    addNamed(session, cwd, paths, { ...options, model, progress }),
  text: (added, { library, machine }) =>
    paragraphs(
      addedByNameText(library, added),
      added.proposal !== null &&
        Boolean(localModels(machine).embedding ?? library.main.rules.settings().embeddings) &&
        `${added.merged ? "They can be found by keyword now." : "Once they are merged, they can be found by keyword."} \`carrel maintain\` prepares them for search by meaning.`,
    ),
  exit: exitAfter,
  verbatim: true,
  on: { cli: { usage: "<paths...> --merge --tags --no-tags --reason <text>" } },
});

const watchFolder = operation({
  name: "watch",
  does: "adds whatever is put in a drop folder, which this machine remembers",
  returns: "`{batches}`, each as for `add`",
  needs: "session",
  input: z.object({
    folder: z.string().optional(),
    merge: Merge,
    once: z.boolean().optional().describe("add what is there now, and end"),
  }),
  async run(call, options) {
    const stop = new AbortController();
    const end = (): void => stop.abort();
    process.once("SIGINT", end).once("SIGTERM", end);
    const batches = await watch(call, options, stop.signal).finally(() =>
      process.off("SIGINT", end).off("SIGTERM", end),
    );
    return { batches };
  },
  text: ({ batches }) => (batches.length === 0 ? "Nothing new was there." : ""),
  verbatim: true,
  on: { cli: { usage: "[folder] --merge --once" } },
});

export const HOLDINGS_OPERATIONS = [initLibrary, practice, addFiles, watchFolder];
