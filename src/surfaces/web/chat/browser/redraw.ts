import { one } from "../../browser/dom.ts";

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
const FIELDS = "input:not([type=hidden], [type=file]), textarea, select";

/** Notes each fold that she opens or closes, and each field that she changes, so that a redrawing can keep them so. */
export function noteHerChoices(): void {
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element) target.closest("summary")?.parentElement?.setAttribute("data-hers", "");
  });
  document.addEventListener("input", ({ target }) => {
    if (target instanceof Element) target.setAttribute("data-hers", "");
  });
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

/** Puts `fresh` in the place of `old`, with her folds, her typing and her cursor as they were. */
export function replaceKeeping(old: HTMLElement, fresh: HTMLElement): void {
  for (const [was, now] of pairs<HTMLDetailsElement>(old, fresh, "details")) {
    if ("hers" in was.dataset) now.dataset.hers = "";
    if ("hers" in was.dataset || (was.open && !("forNow" in was.dataset))) now.open = was.open;
  }
  for (const [was, now] of pairs<Field>(old, fresh, FIELDS)) {
    if (!("hers" in was.dataset)) continue;
    now.dataset.hers = "";
    now.value = was.value;
    if ("checked" in was && "checked" in now) now.checked = was.checked;
  }
  const focusable = pairs<HTMLElement>(old, fresh, `${FIELDS}, summary, button, a`);
  const [was, now] = focusable.find(([one]) => one === document.activeElement) ?? [];
  old.replaceWith(fresh);
  now?.focus({ preventScroll: true });
  if (was instanceof HTMLInputElement && now instanceof HTMLInputElement && was.selectionStart !== null)
    now.setSelectionRange(was.selectionStart, was.selectionEnd);
}

/** Each element of `old` with the one that stands for it in `fresh`: the same by name, and by place among its like. */
function pairs<Found extends Element>(old: Element, fresh: Element, selector: string): [Found, Found][] {
  const nameOf = (element: Element): string =>
    [
      element.tagName,
      element.id,
      element.classList[0],
      element.getAttribute("name"),
      element.getAttribute("href"),
    ].join();
  const unpaired = [...fresh.querySelectorAll<Found>(selector)];
  return [...old.querySelectorAll<Found>(selector)].flatMap((was) => {
    const place = unpaired.findIndex((now) => nameOf(now) === nameOf(was));
    return place < 0 ? [] : unpaired.splice(place, 1).map((now): [Found, Found] => [was, now]);
  });
}
