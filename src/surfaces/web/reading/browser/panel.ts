import { adopt, closest, create, one } from "../../browser/dom.ts";
import { fetchPage, wordsOf } from "../../browser/server.ts";

const OPENS_BESIDE = /^\/(passage\?|seen\/|map\/edges\/)/;

/** Passages, evidence, contexts and findings are pages of their own. Here they open in a drawer, and she keeps her place. */
export async function showBeside(url: string, options?: RequestInit): Promise<void> {
  const [panel, body] = [one<HTMLDialogElement>("#panel"), one("#panel-body")];
  try {
    const page = await fetchPage(url, options);
    body.replaceChildren(...one("main", page).childNodes);
    panel.ariaLabel = one("h1", body).textContent;
    adopt(page, "badges");
  } catch (error) {
    body.replaceChildren(create("p", { className: "problem", role: "alert", textContent: wordsOf(error) }));
  }
  if (!panel.open) panel.showModal();
  body.focus();
  panel.scrollTop = 0;
  body.querySelector("mark")?.scrollIntoView({ block: "center" });
}

export function startPanel(): void {
  const panel = one<HTMLDialogElement>("#panel");
  document.addEventListener("click", (event) => {
    const href = closest(event, "a")?.getAttribute("href") ?? "";
    if (event.target === panel || href.startsWith("/c/")) panel.close();
    if (!OPENS_BESIDE.test(href) || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    void showBeside(href);
  });

  document.addEventListener("submit", (event) => {
    const form = closest<HTMLFormElement>(event, "form[data-panel]");
    if (!form || panel.contains(form)) return;
    event.preventDefault();
    void showBeside(form.action, { method: "POST", body: new FormData(form, event.submitter) });
  });
}
