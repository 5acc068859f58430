import { parsePointer } from "../../base/core/pointer.ts";
import { isPersonalText } from "../../kernel/disclosure/personal.ts";
import { turnsQuotedInEach } from "../../kernel/disclosure/quoted-turns.ts";
import type { Library } from "../../kernel/library/library.ts";
import { entryPath } from "../../kernel/record/paths.ts";
import { DraftTables } from "../drafts/record.ts";
import { type Check, type Checks, checksOf } from "./checks.ts";
import { type Origin, originsOf } from "./origins.ts";
import { passagesOf } from "./passages.ts";
import { StatementTables } from "./record.ts";
import { type Author, authorOf, cellsUnder, sayingsIn } from "./sayings.ts";
import { standingText } from "./standing-text.ts";
import { type Use, usesIn } from "./uses.ts";

export interface TracedPassage {
  number: number;
  /** Null when it would give away a withheld turn or a personal matter. */
  text: string | null;
  /** `unknown`: it shares wording with a model's turn that may not be read. */
  origin: Origin["origin"] | "unknown";
  by: Author | null;
  checks: Check[];
}

export interface Statement {
  draft: {
    name: string;
    version: number;
    path: string;
    sha256: string;
    onMain: boolean;
    edited: boolean;
    later: number[];
  };
  models: Use[];
  conversations: string[];
  passages: TracedPassage[];
  failedChecks: Checks["failures"];
  /** For an evidence table, how many cells have each status. */
  cells: Record<string, number>;
  hostileReviews: number;
  /** How many turns of those conversations may not be read. */
  unreadTurns: number;
  record: { entry: number; hash: string; path: string };
}

/** From the record and approved `main` alone. It calls no model, and records nothing. */
export async function statementOn(library: Library, name: string): Promise<Statement> {
  const { state } = library;
  const { entry = 0, hash = "" } = state.head.get().link ?? {};
  const { draft, versions, later, text, path, sha256, isOnMain, isEdited } = await standingText(
    library,
    name,
  );
  const passages = passagesOf(text);
  const { sayings, unread } = await sayingsIn(library, versions);
  const origins = originsOf(passages, sayings);
  const filedFrom = versions.map(({ from }) => parsePointer(from).id);
  const behind = new Set([...filedFrom, ...origins.flatMap(({ by }) => by?.turn ?? [])]);
  const checks = await checksOf(library, passages, versions, behind);
  const quoting = turnsQuotedInEach(state, unread.size > 0 ? passages : []).map((turns) =>
    turns.filter(({ id }) => unread.has(id)),
  );

  const { proposed, reviews } = state.of(DraftTables);
  const reviewed = versions.flatMap(({ artifact }) => reviews.where("artifact", artifact));
  const turns = [
    ...behind,
    ...[...versions.flatMap(({ sources }) => sources.turns), ...reviewed.map(({ turn }) => turn)],
    ...quoting.flat().map(({ id }) => id),
  ];
  // A sitting's speeches lie in `c1/1`, and belong to `c1`.
  const places = state.turns.among(turns).map((turn) => turn.conversation);
  const conversations = [...new Set(places.flatMap((id) => [id.replace(/\/.*/, ""), id]))];
  const packets = proposed.where("name", draft.name).filter(({ kind }) => kind === "packet");
  const packed = state.of(StatementTables).filings.among(packets.map(({ artifact }) => artifact));
  const cells = cellsUnder(library, versions);
  const entries = [
    ...checks.entries,
    ...[...packed, ...cells].map((one) => one.entry),
    ...origins.flatMap(({ by }) => by?.entry ?? []),
  ];
  const statuses = [...new Map(cells.map(({ cell, status }) => [cell, status])).values()];
  // A short sentence is too common to be known as a quotation, so all that was filed from such a turn is left out.
  const isFromUnread = filedFrom.some((id) => unread.has(id));

  return {
    draft: {
      name: draft.name,
      version: draft.version,
      path,
      sha256,
      onMain: isOnMain,
      edited: isEdited,
      later,
    },
    models: usesIn(library, conversations, entries),
    conversations: conversations.filter((id) => !id.includes("/")),
    passages: passages.map((passage, at) => {
      const { origin = "not-found", by = null } = origins[at] ?? {};
      const hidden = quoting[at] ?? [];
      const isPrivate = isFromUnread || hidden.length > 0 || isPersonalText(library, passage.text);
      return {
        number: at + 1,
        text: isPrivate ? null : passage.text,
        origin: !by && hidden.some(authorOf) ? "unknown" : origin,
        by,
        checks: checks.ofPassages[at] ?? [],
      };
    }),
    failedChecks: checks.failures,
    cells: Object.fromEntries(
      statuses.map((status) => [status, statuses.filter((one) => one === status).length]),
    ),
    hostileReviews: reviewed.length,
    unreadTurns: state.turns.among([...unread]).filter((turn) => conversations.includes(turn.conversation))
      .length,
    record: { entry, hash, path: entryPath(entry) },
  };
}
