import { adopt, forEvery, one } from "../../browser/dom.ts";
import { announce, once } from "../../browser/forms.ts";
import { fetchPage } from "../../browser/server.ts";
import { TURNS_CHANNEL } from "./turns.ts";

/** A turn that is sought is shown with a few of those that follow it. */
const TURNS_AFTER = 10;

export function startConversations(): void {
  forEvery("#rename", startRenaming);
  forEvery("form[data-swap]", startSwapping);
  forEvery("#scope-choice .choices", carryTicks);
  findTurn();
  addEventListener("hashchange", findTurn);
}

/** It leaves the rest of the page alone, where a reply may be coming in. */
function startRenaming(form: HTMLFormElement): void {
  const fold = form.closest("details");
  fold?.addEventListener("toggle", () => fold.open && one<HTMLInputElement>("input", form).select());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void once(form, async () => {
      const page = await fetchPage(form.action, { method: "POST", body: new FormData(form) });
      adopt(page, "heading");
      document.title = page.title;
      form.reset();
      fold?.removeAttribute("open");
      fold?.querySelector("summary")?.focus();
    });
  });
}

/** The turns are drawn again by whichever tabs show them, this one among them. */
function startSwapping(form: HTMLFormElement): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void once(form, async () => {
      const page = await fetchPage(form.action, { method: "POST", body: new FormData(form) });
      form.reset();
      adopt(page, "heading");
      announce(one("#who-plays").textContent);
      if (!form.isConnected) one("#set-up > summary").focus({ preventScroll: true });
      const tabs = new BroadcastChannel(TURNS_CHANNEL);
      tabs.postMessage(one<HTMLInputElement>("#composer [name=conversation]", page).value);
      tabs.close();
    });
  });
}

/** What she has ticked goes with her to the next page of works. */
function carryTicks(choices: HTMLElement): void {
  choices.addEventListener("change", () => {
    const ticked = [...choices.querySelectorAll<HTMLInputElement>(":checked")].map(({ value }) => value);
    for (const link of choices.querySelectorAll<HTMLAnchorElement>(".pager a")) {
      const url = new URL(link.href);
      url.searchParams.set("ticked", ticked.join(";"));
      link.href = url.href;
    }
  });
}

/** A link to a turn may lead to one that is too old for the conversation's last page. */
function findTurn(): void {
  const number = Number(/^#t(\d+)$/.exec(location.hash)?.[1]);
  const first = Number(document.getElementById("turns")?.dataset.from);
  if (number < first && !location.search) location.replace(`?before=${number + TURNS_AFTER}${location.hash}`);
}
