import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { CarrelError, systemCode } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { blobId } from "../../../base/git/trees.ts";
import { draftRemoval, withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { operation, Reason } from "../../../kernel/operations/operation.ts";
import { assertPrivate, judgeLandings, type Session } from "../../../kernel/operations/session.ts";
import { type Arrival, gather } from "../../holdings/intake/gather.ts";
import { openProposals } from "../../review/decide.ts";
import { type ForeignLens, type LibraryNames, readForeignLens } from "../prism/foreign-lens.ts";
import { voicesIn } from "../voices/voice-file.ts";
import { lensesIn, lensPath } from "./lens-file.ts";

const MARKDOWN = /\.(md|markdown|txt)$/i;
const ABOUT_THE_FOLDER = /^(readme|licen[cs]e|changelog)\./i;

interface ImportedLens {
  name: string;
  lens: string | null;
  outcome: "proposed" | "duplicate" | "refused";
  /** Why it was not proposed, or what was changed in reading it. */
  note: string | null;
}

/** Proposes the lenses in some files or folders. One that is refused stops none of the rest. */
async function importLenses(session: Session, paths: string[], reason: string) {
  const { library, actor } = session;
  if (!reason.trim())
    throw new CarrelError("usage", "An import needs a reason.", "Give one with --reason TEXT.");
  await assertPrivate(session);
  await judgeLandings(session);
  const { rules } = library.main;
  const known = { voices: voicesIn(rules), models: Object.keys(rules.settings().models) };
  const read = gather(paths).map((arrival) => {
    const lens = lensIn(arrival, known);
    const { name } = arrival;
    return "text" in lens
      ? { name, ...lens, ...withoutKeys(library, lens.text) }
      : { name, ...lens, removed: 0 };
  });
  await library.repository.writeBlobs(
    read.flatMap((lens) => ("text" in lens ? [Buffer.from(lens.text)] : [])),
  );

  const { proposal, files } = await library.append({ subject: "Propose lenses", actor, reason }, (draft) => {
    const { files, fresh } = sortOut(library, read);
    for (const { name, removed } of read)
      draftRemoval(draft, { removed, about: `lens:${name}`, place: `The file ${name}` });
    if (fresh.length === 0) return { proposal: null, files };
    const title = `Add ${count(fresh.length, "lens", "lenses")}`;
    const proposal = draft.proposal({ kind: "change", title, reason }, actor);
    for (const file of fresh) {
      const change = sha256(`${file.path} ${file.oid}`);
      draft.add({ type: "change.proposed", proposal, change, files: [file] });
    }
    return { proposal, files };
  });
  const url = (await openProposals(session)).find(({ number }) => number === proposal)?.url ?? null;
  return { proposal, url, files };
}

function lensIn({ path, name }: Arrival, known: LibraryNames): ForeignLens {
  if (!MARKDOWN.test(name)) return { problem: "A lens is a Markdown file. Save it as .md or .txt." };
  if (ABOUT_THE_FOLDER.test(name))
    return { problem: "By its name it is about the folder. If it is a lens, rename it." };
  try {
    if (statSync(path).size > LIMITS.governanceBytes)
      return { problem: `It is over the limit of ${inMib(LIMITS.governanceBytes)}.` };
    return readForeignLens(name, readFileSync(path), known);
  } catch (error) {
    if (!systemCode(error)) throw error;
    return { problem: "It cannot be opened. Check that it exists, and that you may read it." };
  }
}

/** An import never replaces a lens, whether that is in force, waiting, or earlier in the same folder. */
function sortOut(library: LibraryView, read: (ForeignLens & { name: string })[]) {
  const { state } = library;
  const { rules } = library.main;
  const taken = new Map<string, { oid: string | null; where: string }>();
  for (const { number } of state.proposals.where("status", "open"))
    for (const { path, oid } of state.waitingIn(number).flatMap((item) => item.files ?? []))
      taken.set(path, { oid, where: `in ${proposalName(library, number)}` });
  const inForce = new Set(lensesIn(rules).map(({ id }) => id));
  const fresh: { path: string; oid: string }[] = [];

  const files = read.map(({ name, ...lens }): ImportedLens => {
    if ("problem" in lens) return { name, lens: null, outcome: "refused", note: lens.problem };
    const [path, oid] = [lensPath(lens.id), blobId(Buffer.from(lens.text))];
    const held = inForce.has(lens.id) ? blobId(Buffer.from(rules.text(path))) : null;
    const rival = rules.has(path) ? { oid: held, where: "in the library" } : taken.get(path);
    const about = { name, lens: lens.id };
    if (rival?.oid === oid) return { ...about, outcome: "duplicate", note: `It is ${rival.where} already.` };
    if (rival) {
      const note = `Another lens called ${lens.id} is ${rival.where}. Rename this file to have both.`;
      return { ...about, outcome: "refused", note };
    }
    taken.set(path, { oid, where: "in this import" });
    fresh.push({ path, oid });
    return { ...about, outcome: "proposed", note: lens.notes.join(" ") || null };
  });
  return { files, fresh };
}

export const proposeLenses = operation({
  name: "lenses import",
  does: "proposes a folder of Markdown files as lenses",
  returns: "`{proposal, url, files: [{name, lens, outcome, note}]}`",
  needs: "session",
  input: z.object({ paths: z.array(z.string()).describe("folders or files"), reason: Reason }),
  run({ session, cwd }, { paths, reason }) {
    const resolved = paths.map((path) => resolve(cwd, path));
    return importLenses(session, resolved, reason);
  },
  text({ proposal, url, files }, { library }) {
    const lines = files.map(({ name, lens, outcome, note }) =>
      `- ${code(name)}: ${outcome === "proposed" ? `proposed as **${lens}**` : outcome}. ${plain(note ?? "")}`.trimEnd(),
    );
    const decide = url ? `Decide it at ${url}` : `Approve it with \`carrel merge ${proposal}\`.`;
    return paragraphs(
      lines.join("\n"),
      proposal === null ? "Nothing was proposed." : `This is ${proposalName(library, proposal)}. ${decide}`,
    );
  },
  exit: ({ files }) => (files.every(({ outcome }) => outcome === "refused") ? 2 : 0),
  verbatim: true,
  on: { cli: { usage: "<paths...> --reason <text>" } },
});
