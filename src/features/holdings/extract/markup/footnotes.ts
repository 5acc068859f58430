import type { Element } from "hast";
import { attribute, BLOCK, element, elementsIn, prune, roleOf, wordsOf } from "./tree.ts";

const NOTE_ID = /(?:^|#)_?(?:fn|ftn|edn|(?:sd)?footnote|(?:sd)?endnote|note|cite_note)[^#]*$/i;
const MARK = /^[[(]?(?:\d{1,4}|[a-z*†‡§])[\]).]?$/;

/** Takes the notes out of the text, in the order of their marks, and turns each mark into a `note-mark`. */
export function liftFootnotes(body: Element): Element[] {
  const elements = elementsIn(body);
  const targets = targetsIn([body, ...elements]);
  const numbers = new Map<Element, number>();
  const inNotes = new Set<Element>();
  const markIds = new Set<string>();
  for (const link of elements.filter(({ tagName }) => tagName === "a")) {
    const id = attribute(link, "href").replace(/^#/, "");
    const note = targets.get(id);
    if (!note || note === body || inNotes.has(link) || /^h\d$/.test(note.tagName)) continue;
    const isCalledNote = NOTE_ID.test(id) || /(?:foot|end|rear)note\b/.test(roleOf(note));
    if (!/noteref/.test(roleOf(link)) && !(isCalledNote && MARK.test(wordsOf(link)))) continue;
    const inside = elementsIn(note);
    if (inside.includes(link)) continue;
    for (const part of inside) inNotes.add(part);
    const number = numbers.get(note) ?? numbers.size + 1;
    numbers.set(note, number);
    markIds.add(`#${attribute(link, "id")}`);
    Object.assign(link, element("note-mark", [], { number }));
  }
  const isWayBack = (link: Element): boolean =>
    link.tagName === "a" &&
    (/backlink/.test(roleOf(link)) || markIds.has(attribute(link, "href")) || /^[↩↑^]/.test(wordsOf(link)));
  prune(body, (one) => numbers.has(one));
  return [...numbers.keys()].map((note) => {
    prune(note, (one) => isWayBack(one) || numbers.has(one));
    return element("div", note.children);
  });
}

/** An anchor inside a paragraph stands for the paragraph. */
function targetsIn(elements: Element[]): Map<string, Element> {
  const blocks = new Map<Element, Element>();
  const targets = new Map<string, Element>();
  for (const one of elements) {
    const block = BLOCK.test(one.tagName) ? one : (blocks.get(one) ?? one);
    for (const child of one.children) if (child.type === "element") blocks.set(child, block);
    const id = attribute(one, "id") || attribute(one, "name");
    if (id) targets.set(id, one.tagName === "a" ? block : one);
  }
  return targets;
}
