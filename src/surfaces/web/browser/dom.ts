import { refreshKept } from "./kept.ts";

/** An element that the server always puts on this page. */
export function one<Found extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Found {
  const found = within.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export function closest<Found extends Element = HTMLElement>(
  { target }: Event,
  selector: string,
): Found | null {
  return target instanceof Element ? target.closest<Found>(selector) : null;
}

/** Starts something for each element that matches, once, whether it came with the page or was put there later. */
export function forEvery<Found extends Element = HTMLElement>(
  selector: string,
  start: (element: Found) => unknown,
): void {
  const started = new WeakSet<Element>();
  const look = (): void => {
    for (const element of document.querySelectorAll<Found>(selector)) {
      if (started.has(element)) continue;
      started.add(element);
      start(element);
    }
  };
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  look();
}

/** Puts the element of this id from another page in the place of ours. A `data-kept` one is mended instead. */
export function adopt(page: Document, id: string): void {
  const [ours, theirs] = [document.getElementById(id), page.getElementById(id)];
  if (ours?.hasAttribute("data-kept")) refreshKept(page);
  else if (ours && theirs && !ours.isEqualNode(theirs)) ours.replaceWith(theirs);
}
