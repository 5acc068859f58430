import { adopt, one } from "../../browser/dom.ts";
import { once } from "../../browser/forms.ts";
import { fetchPage, followEvents } from "../../browser/server.ts";

/** Shows a task's progress, also of one that was begun before this page was loaded. */
export function startTask(form: HTMLFormElement): void {
  const name = form.dataset.task ?? "";
  const going = one(".going", form);
  const bar = one<HTMLProgressElement>("progress", going);

  function step(data: string): void {
    const { words, share } = JSON.parse(data) as { words: string; share?: number };
    one("[role=status]", going).textContent = words;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }

  async function follow(options: RequestInit = {}): Promise<void> {
    going.hidden = false;
    form.parentElement?.querySelector(".outcome")?.remove();
    try {
      await followEvents(form.action, { step }, options);
      const page = await fetchPage(location.pathname);
      const hadFocus = form.contains(document.activeElement);
      for (const { id } of page.querySelectorAll("[data-after-task], #badges")) adopt(page, id);
      // Another task's form is left alone, with what she has typed in it, unless it has come or gone.
      const hasForm = (within: Document, id: string): boolean => within.querySelector(`#${id} form`) !== null;
      for (const { id } of page.querySelectorAll(".task"))
        if (id === name || hasForm(page, id) !== hasForm(document, id)) adopt(page, id);
      if (hadFocus) document.querySelector<HTMLElement>(`#${name} .outcome`)?.focus();
    } finally {
      going.hidden = true;
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void once(form, () => follow({ method: "POST", body: new FormData(form) }));
  });
  if (form.dataset.running === "true") void once(form, follow);
}
