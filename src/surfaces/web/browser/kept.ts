/** What she, or a script on her behalf, has done to an element. The server knows nothing of it. */
const HERS = /^(?:open|aria-(?:invalid|errormessage|busy))$/;

/** Brings every `data-kept` part up to date where it stands: a fold stays open, and a field keeps its words and focus. */
export function refreshKept(page: Document): void {
  for (const ours of document.querySelectorAll("[data-kept]")) {
    const theirs = page.getElementById(ours.id);
    if (theirs) mend(ours, theirs);
  }
}

function mend(ours: Element, theirs: Element): void {
  if (ours.isEqualNode(theirs)) return;
  for (const name of new Set([...ours.getAttributeNames(), ...theirs.getAttributeNames()])) {
    const value = theirs.getAttribute(name);
    if (HERS.test(name) || value === ours.getAttribute(name)) continue;
    if (value === null) ours.removeAttribute(name);
    else ours.setAttribute(name, value);
  }
  const unmatched = [...ours.childNodes].filter(
    (node) => !(node instanceof Element && node.matches(".mistake")),
  );
  const pairs = [...theirs.childNodes].map((fresh) => {
    const place = unmatched.findIndex((old) => fresh instanceof Element && kindOf(old) === kindOf(fresh));
    return { fresh, old: place < 0 ? undefined : unmatched.splice(place, 1)[0] };
  });
  for (const gone of unmatched) gone.remove();
  let last: ChildNode | undefined;
  for (const { fresh, old } of pairs) {
    if (old instanceof Element && fresh instanceof Element) mend(old, fresh);
    // An element that is moved loses the focus.
    const isInPlace = old && (!last || last.compareDocumentPosition(old) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!isInPlace) ours.insertBefore(old ?? fresh, last ? last.nextSibling : ours.firstChild);
    last = old ?? fresh;
  }
}

/** A time is made anew, so that it is put into her time zone again. */
function kindOf(node: Node): string | Node {
  if (!(node instanceof Element) || node.matches("time")) return node;
  return ["id", "class", "name", "action"].reduce(
    (kind, name) => `${kind} ${node.getAttribute(name)}`,
    node.tagName,
  );
}
