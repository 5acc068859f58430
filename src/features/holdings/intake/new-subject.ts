import { hyphenated } from "../../../base/core/words.ts";
import { accountOf } from "../../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";

/** With fewer concepts than this, nearly everything would be new. */
const LEAST_NODES = 20;
const UNSPACED = /[\p{sc=Han}\p{sc=Kana}\p{sc=Hira}\p{sc=Thai}]/u;

/** Tells whether a text names no concept of the registry. Personal nodes play no part: the flag would betray them. */
export function newSubjectTest(view: LibraryView): (text: string) => boolean {
  const nodes = view.main.registry.all().filter(({ code }) => accountOf(view, code) === null);
  if (nodes.length < LEAST_NODES) return () => false;
  const names = nodes
    .flatMap(({ code, label, hanzi, aliases }) => [code, label, hanzi ?? "", ...aliases])
    .map(singular)
    .filter(Boolean)
    .map((name) => ({ name, words: name.split("-"), unspaced: UNSPACED.test(name) }));
  return (text) => {
    const line = `-${singular(text)}-`;
    const present = new Set(line.split("-"));
    return !names.some(({ name, words, unspaced }) =>
      unspaced ? line.includes(name) : words.every((word) => present.has(word)) && line.includes(`-${name}-`),
    );
  };
}

function singular(text: string): string {
  return hyphenated(text).replace(/(?<=[a-z]{3})s(?=-|$)/g, "");
}
