import { code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../base/core/words.ts";
import { readAloud } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { citationOf } from "../../kernel/proposals/display/quotation.ts";
import type { BlastRadius } from "./reliance.ts";

const LISTED = 100;

function section(heading: string, lines: string[]): string | false {
  const more =
    lines.length > LISTED
      ? [`and ${lines.length - LISTED} more, which \`carrel map blast-radius\` lists`]
      : [];
  return lines.length > 0 && `**${heading}**\n\n${bullets([...lines.slice(0, LISTED), ...more])}`;
}

/** Replies are linked and not quoted, so that withholding one later leaves nothing of it here. */
export function blastRadiusText(view: LibraryView, { edges, replies, artifacts }: BlastRadius): string {
  const counts = [
    edges.length > 0 && count(edges.length, "edge"),
    replies.length > 0 && count(replies.length, "reply", "replies"),
    artifacts.length > 0 && count(artifacts.length, "artifact"),
  ].filter((words) => words !== false);
  if (counts.length === 0) return "Nothing leaned on it.";
  const { main, state } = view;
  const standing = (hash: string): string =>
    main.stands(hash)
      ? ""
      : state.items.get(`edge:${hash}`)?.status === "waiting"
        ? " (waiting)"
        : " (no longer in force)";
  return paragraphs(
    `${series(counts)} leaned on it.`,
    section(
      "Edges",
      edges.map(
        ({ seq, tuple, hash }) => `Edge ${shortSeq(seq)}: ${plain(readAloud(view, tuple))}${standing(hash)}`,
      ),
    ),
    section(
      "Replies",
      replies.map(({ id }) => citationOf(view, `turn:${id}`)),
    ),
    section(
      "Artifacts",
      artifacts.map(({ kind, name, version }) => `The ${kind} ${code(name)}, version ${version}`),
    ),
  );
}
