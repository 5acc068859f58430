import { isDeepStrictEqual } from "node:util";
import type { Actor } from "../../base/core/actor.ts";
import { AlreadyDone, CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { hyphenated, series } from "../../base/core/words.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { type Amendment, type AmendmentKind, AmendmentTables } from "./record.ts";
import { type Entry, type Fields, SUBJECTS } from "./subjects.ts";

const FIELD_CHARACTERS = 2000;
const LABEL_CHARACTERS = 80;

/** The headings that every case has. */
export const CASE_FIELDS = {
  definition: "what it means",
  test: "how to tell whether it applies",
  nearest: "the existing entry that comes closest",
  because: "what is wrong with that entry for this purpose",
  edges: "optional: the numbers of the edges that call for it",
};

interface AmendmentRequest {
  kind: AmendmentKind;
  name: string;
  fields: Fields;
  edges: string[];
  actor: Actor;
  turn?: string;
}

/** The lines to fill in, ready to copy. */
function blankCase(kind: AmendmentKind, name: string): string {
  const lines = Object.entries({ ...CASE_FIELDS, ...SUBJECTS[kind].fields }).map(
    ([field, hint]) => `${field}: ${hint}`,
  );
  return `Write it like this:\n\n\`\`\`\n/propose ${kind} ${SUBJECTS[kind].nameFor(name) ?? "NAME"}\n${lines.join("\n")}\n\`\`\``;
}

/** An earlier proposal of the same thing: by its name, singular or plural, or by the words that it reads as. */
export function earlierAmendment(
  { state }: LibraryView,
  kind: AmendmentKind,
  ...names: unknown[]
): Amendment | null {
  const stems = (words: unknown[]): string[] =>
    words
      .flat()
      .flatMap(
        (word) =>
          (typeof word === "string" && hyphenated(word).replace(/^(is|an?|the)-|-|s(?=-|$)/g, "")) || [],
      );
  const wanted = new Set(stems(names));
  const isSame = ({ name, entry }: Amendment): boolean =>
    stems([name, entry.reads, entry.aliases]).some((stem) => wanted.has(stem));
  return state.of(AmendmentTables).proposed.where("kind", kind).find(isSame) ?? null;
}

/** Opens the proposal of an amendment and returns its number, or throws what keeps it from being made. */
export function proposeAmendment(draft: Drafting, view: LibraryView, request: AmendmentRequest): number {
  const { kind, edges, actor, turn } = request;
  const subject = SUBJECTS[kind];
  const incomplete = (happened: string): CarrelError =>
    new CarrelError("usage", happened, blankCase(kind, request.name));
  const name = subject.nameFor(request.name);
  if (!name) throw incomplete(`The ${kind} needs a short name.`);
  const fields: Fields = {};
  for (const [field, words = ""] of Object.entries(request.fields))
    fields[field] = clip(words, FIELD_CHARACTERS) || undefined;
  const entry = subject.entry(name, clip(request.name, LABEL_CHARACTERS), fields);
  assertNew(view, kind, name, entry);

  const { definition, test, because } = fields;
  const optional = kind === "node" ? ["nearest", "edges"] : ["edges"];
  const missing = Object.keys(CASE_FIELDS).filter((field) => !fields[field] && !optional.includes(field));
  if (!definition || !test || !because || missing.length > 0)
    throw incomplete(`The case lacks its ${series(missing.map(code))}.`);
  const named = fields.nearest && !/^none\b/i.test(fields.nearest) ? fields.nearest : null;
  const nearest = named && subject.existing(view, named);
  if (!nearest && (named || kind !== "node"))
    throw incomplete(`There is no ${kind} ${code(named ?? "none")} to be the nearest.`);
  const [issue] = subject.schema.safeParse(entry).error?.issues ?? [];
  if (issue) throw incomplete(`${code(String(issue.path[0]))}: ${issue.message}.`);

  const title = `Add the ${kind} ${name}`;
  const proposal = draft.proposal({ kind: "amendment", title, reason: because }, actor);
  const waiting = kind === "operator" ? view.state.of(AmendmentTables).waitingOn(name) : [];
  draft.add({
    type: "amendment.proposed",
    ...{
      proposal,
      amendment: sha256(`${kind} ${name}`),
      kind,
      name,
      entry,
      definition,
      test,
      nearest,
      because,
      turn,
      actor,
    },
    edges: [...new Set([...edges, ...waiting])],
  });
  return proposal;
}

function assertNew(view: LibraryView, kind: AmendmentKind, name: string, entry: Entry): void {
  const words = [name, entry.symbol, entry.reads, entry.aliases]
    .flat()
    .filter((word) => typeof word === "string");
  const [held] = words.flatMap((word) => SUBJECTS[kind].existing(view, word) ?? []);
  if (held)
    throw new CarrelError(
      "bad-input",
      `The library already has that ${kind}, as ${code(held)}.`,
      "Use it, or choose other words.",
    );

  const earlier = earlierAmendment(view, kind, name, entry.reads, entry.aliases);
  const item = earlier && view.state.items.get(`amendment:${earlier.amendment}`);
  if (!earlier || !item) return;
  const what = `The ${kind} ${code(earlier.name)}`;
  const waiting = `${what} is already waiting, in ${proposalName(view, item.proposal)}.`;
  if (item.status === "waiting")
    throw isDeepStrictEqual(earlier.entry, entry)
      ? new AlreadyDone(waiting)
      : new CarrelError("bad-input", waiting, "Decide that one first.");
  const fate = item.refusal
    ? `was refused on ${item.refusal.time.slice(0, 10)}: “${plain(item.refusal.reason)}”`
    : "was approved, and then taken out.";
  throw new CarrelError(
    "not-allowed",
    `${what} ${fate}`,
    `It comes back only if an administrator writes \`/reconsider ${kind} ${earlier.name}\`.`,
  );
}
