import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { clip, code } from "../../base/core/markdown-text.ts";
import { flattened, hyphenated, series } from "../../base/core/words.ts";
import { isPersonalText } from "../../kernel/disclosure/personal.ts";
import { retractedWorks } from "../../kernel/disclosure/retracted.ts";
import { surname } from "../../kernel/library/citation.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { hasTag, worksListed } from "../../kernel/library/work-names.ts";
import { DEVICE } from "../drafts/draft-command.ts";
import { ArtifactName } from "../drafts/record.ts";
import { columnKey, type Definition, EvidenceTables } from "./record.ts";

const MOST = { columns: 30, characters: 500 };

export const Asked = z.object({
  questions: z.string().optional().describe("the columns, parted by semicolons"),
  works: z.string().optional().describe("a tag, a list of works, or all"),
  name: z.string().optional().describe("the table to make or bring up to date"),
  yes: z.boolean().optional().describe("spend what it costs, and do not ask"),
});
export type Asked = z.infer<typeof Asked>;

export function isWithdrawn({ state }: LibraryView, { turn }: { turn?: string | undefined }): boolean {
  return Boolean(turn && state.turns.get(turn)?.withdrawn);
}

export function tablesIn(view: LibraryView): Definition[] {
  const all = view.state.of(EvidenceTables).definitions.all();
  return all.filter((table) => !isWithdrawn(view, table));
}

/** With no name, the only table. */
export function tableNamed(view: LibraryView, written: string = ""): Definition {
  const all = tablesIn(view);
  const [found, other] = all.filter(({ name }) => !written || name === hyphenated(written));
  if (found && !other) return found;
  const names = all.map(({ name }) => code(name));
  throw new CarrelError(
    "not-found",
    other ? "Say which table." : `There is no table${written && ` ${code(clip(written, 80))}`}.`,
    all.length > 0 ? `Name ${series(names, "or")}.` : "`/tabulate sample size; dose --works all` makes one.",
  );
}

/** Retracted ones too. */
export function worksOf({ main }: LibraryView, { works }: Pick<Definition, "works">): Work[] {
  const all = [...main.works(), ...retractedWorks(main).map(({ work }) => work)];
  const byId = new Map(all.map((work) => [work.id, work]));
  return works.flatMap((id) => byId.get(id) ?? []);
}

/** Her own words for a table, which are kept for good and filed in plain text. */
export function fitToFile(library: Library, written: string): string {
  const words = flattened(withoutKeys(library, written).text).trim();
  if (words.length > MOST.characters)
    throw new CarrelError(
      "over-limit",
      `A question or a value has at most ${MOST.characters} characters.`,
      "Shorten it.",
    );
  if (!isPersonalText(library, words)) return words;
  const happened = "That names a personal matter, and a table is filed in plain text.";
  throw new CarrelError("not-allowed", happened, "Write it without the name.");
}

/** `only` is the conversation's scope, which holds when she names neither a set nor a table that has one. */
export function define(
  library: Library,
  asked: Asked,
  only?: ReadonlySet<string>,
  turn?: string,
): Definition {
  const columns = columnsIn(library, asked.questions ?? "");
  const named = tablesIn(library).find(({ name }) => name === hyphenated(asked.name ?? ""));
  const earlier = columns.length > 0 ? named : tableNamed(library, asked.name);
  const { set, works } = setOf(
    library,
    asked.works?.trim() || earlier?.set,
    earlier?.works ?? [...(only ?? [])],
  );
  const name = earlier?.name ?? nameFor(library, asked.name, set, works);
  // A column that was asked for in a turn is still withheld with that turn.
  const keepsColumn = earlier?.columns.some((old) =>
    columns.some((one) => columnKey(one) === columnKey(old)),
  );
  return {
    name,
    set,
    works,
    columns,
    turn: turn ?? (keepsColumn ? earlier?.turn : undefined),
    ...(columns.length === 0 && { columns: earlier?.columns ?? [], turn: earlier?.turn }),
  };
}

export function columnsIn(library: Library, questions: string): string[] {
  const written = questions.split(/[;；\n]/).map((one) => fitToFile(library, one));
  const columns = [...new Map(written.filter(columnKey).map((one) => [columnKey(one), one])).values()];
  if (columns.length <= MOST.columns) return columns;
  throw new CarrelError("over-limit", `A table has at most ${MOST.columns} columns.`, "Make two tables.");
}

/** The same table with more rows, below those that it has. */
export function withWorks(view: LibraryView, table: Definition, written: string): Definition {
  const more = worksListed(view, written).map(({ id }) => id);
  return { ...table, set: undefined, works: [...new Set([...table.works, ...more])] };
}

export function fitName(library: Library, written: string): string {
  const name = hyphenated(fitToFile(library, written));
  if (ArtifactName.safeParse(name).success && !DEVICE.test(name)) return name;
  const happened = `${code(clip(written, 80))} cannot name a table.`;
  throw new CarrelError("usage", happened, "Use up to 60 letters, digits and hyphens.");
}

function setOf(
  { state, main }: LibraryView,
  written: string | undefined,
  usual: string[],
): Pick<Definition, "set" | "works"> {
  const retracted = retractedWorks(main).filter(({ fate }) => fate === "retracted");
  const members = [...main.works(), ...retracted.map(({ work }) => work)].filter(
    (work) => written && (written.toLowerCase() === "all" || hasTag(work, written)),
  );
  const order = ({ authors, year, title }: Work): string =>
    `${surname(authors[0] ?? title)} ${year} ${title}`;
  members.sort((a, b) => order(a).localeCompare(order(b), "en"));
  if (written && members.length > 0) return { set: hyphenated(written), works: members.map(({ id }) => id) };
  if (written?.toLowerCase() === "all")
    throw new CarrelError("not-found", "The library holds no works yet.", "Add some first.");
  const works = written ? worksListed({ state, main }, written).map(({ id }) => id) : usual;
  if (works.length > 0) return { works };
  const remedy = "Add `--works TAG`, `--works WORK, WORK` or `--works all`.";
  throw new CarrelError("usage", "Say which works are the rows.", remedy);
}

/** Unless she names it, a table is known by its set, so the same command finds it again. */
function nameFor(
  library: Library,
  written: string | undefined,
  set: string | undefined,
  works: string[],
): string {
  if (written) return fitName(library, written);
  const digest = sha256(works.toSorted().join()).slice(0, 6);
  return hyphenated(`table-${set ? [...set].slice(0, 50).join("") : digest}`);
}
