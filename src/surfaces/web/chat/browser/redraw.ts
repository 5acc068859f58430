import { closest, one } from "../../browser/dom.ts";

/** Notes each fold that she opens or closes, so that a redrawing can keep it so. */
export function noteHerFolds(turns: HTMLElement): void {
  turns.addEventListener("click", (event) =>
    closest(event, "summary")?.parentElement?.setAttribute("data-hers", ""),
  );
}

/** A part that has not changed is left alone. */
export function redrawTurns(turns: HTMLElement, page: Document): void {
  const fresh = one("#turns", page);
  const partsOf = (list: HTMLElement): Map<string | undefined, HTMLElement> =>
    new Map(
      [...list.querySelectorAll<HTMLElement>(":scope > [data-part]")].map((part) => [
        part.dataset.part,
        part,
      ]),
    );
  const [olds, parts] = [partsOf(turns), partsOf(fresh)];
  for (const [name, old] of olds) if (!parts.has(name)) old.remove();
  let before: HTMLElement | null = null;
  for (const [name, part] of parts) {
    const old = olds.get(name);
    const isSame = old?.dataset.digest === part.dataset.digest;
    if (!old) turns.insertBefore(part, before ? before.nextSibling : turns.firstChild);
    else if (!isSame) replaceKeeping(old, part);
    before = old && isSame ? old : part;
  }
  Object.assign(turns.dataset, fresh.dataset);
}

/** Puts `fresh` in the place of `old`, with her folds and the focus as they were. */
function replaceKeeping(old: HTMLElement, fresh: HTMLElement): void {
  for (const [was, now] of pairs<HTMLDetailsElement>(old, fresh, "details")) {
    if ("hers" in was.dataset) now.dataset.hers = "";
    if ("hers" in was.dataset || (was.open && !("forNow" in was.dataset))) now.open = was.open;
  }
  const focused = pairs<HTMLElement>(old, fresh, "summary, button, a").find(
    ([was]) => was === document.activeElement,
  );
  old.replaceWith(fresh);
  focused?.[1].focus({ preventScroll: true });
}

/** Each element of `old` with the one that stands for it in `fresh`: the same by name, and by place among its like. */
function pairs<Found extends Element>(old: Element, fresh: Element, selector: string): [Found, Found][] {
  const nameOf = (element: Element): string =>
    [element.tagName, element.id, element.classList[0], element.getAttribute("href")].join();
  const unpaired = [...fresh.querySelectorAll<Found>(selector)];
  return [...old.querySelectorAll<Found>(selector)].flatMap((was) => {
    const place = unpaired.findIndex((now) => nameOf(now) === nameOf(was));
    return place < 0 ? [] : unpaired.splice(place, 1).map((now): [Found, Found] => [was, now]);
  });
}
