import { create, one } from "../../browser/dom.ts";

const MOST_PIXELS = 340;
const MARGIN_PIXELS = 16;

interface Completion {
  word: string;
  takes: string;
  hint: string;
}

/** Offers commands and roles for a word that begins a line with / or @. The list floats, so it moves no button. */
export function startCompletion(form: HTMLFormElement, box: HTMLTextAreaElement): void {
  const all: Completion[] = JSON.parse(form.dataset.completions ?? "[]");
  const list = one("#completions");
  let [offered, chosen]: [Completion[], number] = [[], 0];
  const typed = (): string =>
    /(?<=^|\n)[/@][\w-]*$/.exec(box.value.slice(0, box.selectionStart))?.[0].toLowerCase() ?? "";

  function option({ word, takes, hint }: Completion, place: number): HTMLElement {
    const item = create("li", {
      id: `completion-${place}`,
      role: "option",
      ariaSelected: `${place === chosen}`,
    });
    item.append(create("b", { textContent: `${word} ${takes}` }), create("span", { textContent: hint }));
    item.addEventListener("click", () => take(word));
    return item;
  }

  function offer(words: Completion[], place = 0): void {
    [offered, chosen] = [words, place];
    list.replaceChildren(...offered.map(option));
    list.hidden = offered.length === 0;
    if (list.hidden) {
      box.removeAttribute("aria-activedescendant");
      return;
    }
    box.setAttribute("aria-activedescendant", `completion-${chosen}`);
    const { top, bottom } = form.getBoundingClientRect();
    const above = top - one(".masthead").getBoundingClientRect().bottom;
    const below = (visualViewport?.height ?? innerHeight) - bottom;
    list.classList.toggle("below", below > above);
    list.style.maxHeight = `${Math.min(MOST_PIXELS, Math.max(above, below) - MARGIN_PIXELS)}px`;
    const item = one(`#completion-${chosen}`);
    list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
  }

  function take(word: string): void {
    box.setRangeText(`${word} `, box.selectionStart - typed().length, box.selectionStart, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // The box keeps the focus.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  box.addEventListener("input", () => {
    const start = typed();
    const fitting = all.filter(({ word }) => start && word.startsWith(start));
    offer(fitting.sort((a, b) => Number(b.word === start) - Number(a.word === start)));
  });
  box.addEventListener("blur", () => offer([]));
  form.addEventListener("submit", () => offer([]));
  box.addEventListener("keydown", (event) => {
    const word = offered[chosen]?.word;
    if (!word || event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // A command that is typed out in full is sent, not completed.
    if (event.key === "Enter" && word === typed()) return offer([]);
    if (step) offer(offered, (chosen + step + offered.length) % offered.length);
    else if (event.key === "Enter" || event.key === "Tab") take(word);
    else if (event.key === "Escape") offer([]);
    else return;
    event.preventDefault();
  });
}
