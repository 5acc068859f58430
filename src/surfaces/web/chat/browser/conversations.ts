import { adopt, forEvery, one } from "../../browser/dom.ts";
import { once } from "../../browser/forms.ts";
import { fetchPage } from "../../browser/server.ts";

/** A turn that is sought is shown with a few of those that follow it. */
const TURNS_AFTER = 10;

export function startConversations(): void {
  forEvery("#rename", startRenaming);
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
  const first = Number(document.querySelector("#turns > article")?.id.slice(1));
  if (number < first && !location.search) location.replace(`?before=${number + TURNS_AFTER}${location.hash}`);
}
