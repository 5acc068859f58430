import { fetchPage } from "./server.js";

const OPENS_BESIDE = /^\/(passage\?|seen\/|map\/edges\/)/;

/** Passages, evidence, contexts and findings are pages of their own. Here they open in a drawer, and she keeps her place. */
export function startPanel() {
  const panel = document.querySelector("#panel");
  const body = document.querySelector("#panel-body");

  async function show(url, options) {
    const page = await fetchPage(url, options).catch((error) => error);
    if (page instanceof Error) {
      const problem = Object.assign(document.createElement("p"), {
        className: "problem",
        role: "alert",
        textContent: page.message,
      });
      // A form that failed keeps what she typed in it.
      if (panel.open && options) body.prepend(problem);
      else body.replaceChildren(problem);
    } else {
      body.replaceChildren(...page.querySelector("main").childNodes);
      panel.ariaLabel = body.querySelector("h1").textContent;
      for (const [place, badge] of page.querySelectorAll(".badge").entries())
        document.querySelectorAll(".badge")[place]?.replaceWith(badge);
    }
    if (!panel.open) panel.showModal();
    body.focus();
    panel.scrollTop = 0;
    body.querySelector("mark")?.scrollIntoView({ block: "center" });
  }

  document.addEventListener("click", (event) => {
    const href = event.target.closest("a")?.getAttribute("href") ?? "";
    if (event.target === panel || href.startsWith("/c/")) panel.close();
    if (!OPENS_BESIDE.test(href) || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    show(href);
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!("panel" in form.dataset)) return;
    event.preventDefault();
    show(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, event.submitter)) });
  });
}
