import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../../base/core/words.ts";
import type { Mending, Tagging } from "../../record/events/proposals.ts";

const WORKS_LISTED = 30;

/** The changes of tags among these, with the works for each tag together. */
export function taggingsIn(mendings: Mending[]): (Omit<Tagging, "title"> & { titles: string[] })[] {
  const groups = new Map<string, Omit<Tagging, "title"> & { titles: string[] }>();
  for (const { title, ...tagging } of mendings.flatMap(({ tagging }) => tagging ?? [])) {
    const key = JSON.stringify([tagging.tag, tagging.remove, tagging.offered]);
    const group = groups.get(key) ?? { ...tagging, titles: [] };
    group.titles.push(title);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** A tag as it is written in a command. */
export function typedTag(tag: string): string {
  return /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u.test(tag) ? tag : `"${tag.replace(/["“”`$\\]/g, " ").trim()}"`;
}

/** `proposal` is the open proposal from which an offer can still be taken. */
export function taggingText(mendings: Mending[], proposal?: { number: number; onForge: boolean }): string {
  return paragraphs(
    ...taggingsIn(mendings).flatMap(({ tag, remove, offered, titles }) => {
      const works = count(titles.length, "work");
      const more = titles.length - WORKS_LISTED;
      const lines = titles.slice(0, WORKS_LISTED).map((title) => plain(clip(title, 200)));
      const decline = proposal
        ? `To accept the rest without it, first ${proposal.onForge ? "comment" : "run"} ${code(`${proposal.onForge ? "/" : "carrel "}untag ${typedTag(tag)} proposal${proposal.onForge ? "" : ` ${proposal.number}`}`)}.`
        : `Once it is merged, ${code(`/untag ${typedTag(tag)}`)} takes it off.`;
      return [
        `### The tag “${plain(tag)}”`,
        offered
          ? `This is the name of a folder that ${works} came in, and is offered as a tag. ${decline}`
          : `It is ${remove ? "taken off" : "given to"} ${works}.`,
        bullets(more > 0 ? [...lines, `and ${more} more`] : lines),
      ];
    }),
  );
}
