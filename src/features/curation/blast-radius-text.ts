import { code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../base/core/words.ts";
import { readAloud } from "../../kernel/disclosure/personal.ts";
import { lossMark } from "../../kernel/disclosure/retracted.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { citationOf } from "../../kernel/proposals/display/quotation.ts";
import type { Artifact } from "../drafts/record.ts";
import { isLive } from "./conflicts.ts";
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

  const edgeLines = edges.map((edge) => {
    const { seq, tuple, hash } = edge;
    const away = isLive(view, hash) ? " (waiting)" : " (no longer in force)";
    const mark = view.main.stands(hash) ? "" : away;
    return `Edge ${shortSeq(seq)}: ${plain(readAloud(view, tuple))}${mark}${lossMark(view, edge)}`;
  });
  const replyLines = replies.map(({ id }) => citationOf(view, `turn:${id}`));
  return paragraphs(
    `${series(counts)} leaned on it.`,
    section("Edges", edgeLines),
    section("Replies", replyLines),
    section("Artifacts", artifacts.map(artifactLine)),
  );
}

export function artifactLine({ kind, name, version }: Artifact): string {
  return `The ${kind} ${code(name)}, version ${version}`;
}
