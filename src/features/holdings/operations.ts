import { resolve } from "node:path";
import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { add, addedText } from "./add.ts";
import { askAboutLookUps, init } from "./init.ts";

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
    lookUps: z.boolean().optional().describe("let it ask Crossref and arXiv about new files"),
  }),
  async run(call, { dir, sample, lookUps }) {
    const options = { sample, lookUps: lookUps ?? (await askAboutLookUps(call)) };
    return { library: await init(resolve(call.cwd, dir), call.machine, options) };
  },
  text({ library }, _, { sample }) {
    const next = sample ? 'carrel say "How does caffeine affect sleep?"' : "carrel add PATH --merge";
    return `Founded a library in ${plain(library)}.\n\nNext, from that folder: \`${next}\``;
  },
  on: { cli: { usage: "<dir> --sample --look-ups --no-look-ups" } },
});

const addFiles = operation({
  name: "add",
  does: "proposes PDF, Word, HTML, EPUB, LaTeX, JATS, Markdown and text files for the holdings, and the entries of BibTeX, RIS, CSL-JSON and Zotero RDF catalogues",
  returns:
    "`{proposal, files, merged, url}`, and `tags: [{tag, works}]` when folders' names were offered; `entries` and `catalogues` when a catalogue was read",
  needs: "session",
  input: z.object({
    paths: z.array(z.string()).min(1).describe("files or folders"),
    merge: Merge,
    tags: z.boolean().optional().describe("offer the names of folders as tags, as is usual"),
    reason: Reason.optional(),
  }),
  run: ({ session, cwd, model, progress }, { paths, ...options }) =>
    add(
      session,
      paths.map((path) => resolve(cwd, path)),
      { ...options, model, progress },
    ),
  text: (added, { library }) => addedText(library, added),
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

export const HOLDINGS_OPERATIONS = [initLibrary, addFiles, watchFolder];
