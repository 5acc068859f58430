import type { Element, ElementContent, Parents } from "hast";
import { attribute, BLOCK, elementsIn, isCalled, text, wordsOf } from "./tree.ts";

/** Turns into plain markup the parts of an article that a site builds as controls or components. */
export function unwrapWidgets(parent: Parents): void {
  const isSentence = parent.children.some((child) => child.type === "text" && /\S/.test(child.value));
  for (const child of parent.children) {
    if (child.type !== "element") continue;
    showShadow(child);
    // Publishers make a button of a citation, or of "Table 1".
    if (isSentence) for (const one of inlinesIn(child)) if (one.tagName === "button") one.tagName = "span";
    // A style sheet sets a reference's number apart. Without it, "1." and "2020" would read 1.2020.
    if (child.tagName === "span" && isCalled(child, /^(?:ref-)?label$/) && !isSentence)
      child.children.push(text(" "));
    unwrapWidgets(child);
  }
}

function inlinesIn(node: Element): Element[] {
  if (node.tagName === "button") return [node];
  if (BLOCK.test(node.tagName)) return [];
  return node.children.flatMap((child) => (child.type === "element" ? inlinesIn(child) : []));
}

/** SingleFile and Chrome save what a component shows in a template, with slots for the component's own children. */
function showShadow(host: Element): void {
  const isShadow = (child: ElementContent): child is Element =>
    child.type === "element" &&
    child.tagName === "template" &&
    Object.keys(child.properties).some((name) => /^shadow(?:root|mode|rootmode)$/i.test(name));
  const template = host.children.find(isShadow);
  if (!template?.content) return;
  let own = host.children.filter((child) => child !== template);
  const slotOf = (child: ElementContent): string =>
    child.type === "element" ? attribute(child, "slot") : "";
  for (const slot of elementsIn(template.content).filter(({ tagName }) => tagName === "slot")) {
    const given = own.filter((child) => slotOf(child) === attribute(slot, "name"));
    own = own.filter((child) => slotOf(child) !== attribute(slot, "name"));
    if (given.some(wordsOf)) slot.children = given;
  }
  // Its style sheets hold only inside it, and must not hide the page around.
  host.children = template.content.children.filter(
    (child): child is ElementContent =>
      child.type === "text" || (child.type === "element" && child.tagName !== "style"),
  );
}

/** A browser saves a link to the page's own footnote with the page's whole address. */
export function shortenNoteLinks(elements: Element[]): void {
  const ids = new Set(elements.map((one) => attribute(one, "id")));
  for (const link of elements.filter(({ tagName }) => tagName === "a")) {
    const [, id] =
      /^(?:https?|file):[^#]*#((?:_?f[nt]|footnote|endnote|cite_|note).*)$/i.exec(attribute(link, "href")) ??
      [];
    if (id && ids.has(id) && wordsOf(link).length <= 6) link.properties.href = `#${id}`;
  }
}
