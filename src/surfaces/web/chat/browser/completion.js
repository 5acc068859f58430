const MOST_OFFERED = 7;

/** Offers commands and roles for a word that begins a line with / or @. */
export function startCompletion(form, box) {
  const all = JSON.parse(form.dataset.completions);
  const list = document.querySelector("#completions");
  let [offered, chosen] = [[], 0];
  const typed = () => /(?<=^|\n)[/@][\w-]*$/.exec(box.value.slice(0, box.selectionStart))?.[0].toLowerCase();

  function option({ word, takes, hint }, place) {
    const item = Object.assign(document.createElement("li"), {
      id: `completion-${place}`,
      role: "option",
      ariaSelected: place === chosen,
    });
    const [name, rest] = [document.createElement("b"), document.createElement("span")];
    [name.textContent, rest.textContent] = [`${word} ${takes}`, hint];
    item.append(name, rest);
    item.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      take(word);
    });
    return item;
  }

  function offer(words, place = 0) {
    [offered, chosen] = [words, place];
    list.replaceChildren(...offered.map(option));
    list.hidden = offered.length === 0;
    if (list.hidden) box.removeAttribute("aria-activedescendant");
    else box.setAttribute("aria-activedescendant", `completion-${chosen}`);
  }

  function take(word) {
    box.setRangeText(`${word} `, box.selectionStart - (typed()?.length ?? 0), box.selectionStart, "end");
    box.dispatchEvent(new Event("input"));
  }

  box.addEventListener("input", () => {
    const start = typed();
    const fitting = all.filter(({ word }) => start && word.startsWith(start));
    offer(fitting.sort((a, b) => Number(b.word === start) - Number(a.word === start)).slice(0, MOST_OFFERED));
  });
  box.addEventListener("blur", () => offer([]));
  box.addEventListener("keydown", (event) => {
    if (offered.length === 0) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const { word } = offered[chosen];
    // A command that is typed out in full is sent, not completed.
    if (event.key === "Enter" && word === typed()) return offer([]);
    if (step) offer(offered, (chosen + step + offered.length) % offered.length);
    else if (event.key === "Enter" || event.key === "Tab") take(word);
    else if (event.key === "Escape") offer([]);
    else return;
    event.preventDefault();
  });
}
