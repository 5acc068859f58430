import { adopt, closest, create, one } from "./dom.ts";
import { fetchPage, parse, Refusal, request, wordsOf } from "./server.ts";

let mistakes = 0;

/** Says what went wrong beside the field at fault, or else at the end of the form. What she typed stays. */
export function showMistake(form: HTMLFormElement, error: unknown): void {
  clearMistake(form);
  const id = `mistake-${++mistakes}`;
  const mistake = create("p", { id, className: "mistake", role: "alert", textContent: wordsOf(error) });
  const field = error instanceof Refusal && error.field ? form.elements.namedItem(error.field) : null;
  if (!(field instanceof HTMLElement) || field.matches("[type=hidden]")) {
    form.append(mistake);
    return;
  }
  (field.closest("label") ?? field).after(mistake);
  field.closest("details")?.setAttribute("open", "");
  field.ariaInvalid = "true";
  field.setAttribute("aria-errormessage", id);
  field.focus();
}

export function clearMistake(form: HTMLFormElement): void {
  form.querySelector(".mistake")?.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-errormessage");
  }
}

/** Does a form's work, unless that is going on already. */
export async function once(form: HTMLFormElement, work: () => Promise<void>): Promise<void> {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  clearMistake(form);
  try {
    await work();
  } catch (error) {
    showMistake(form, error);
  } finally {
    form.ariaBusy = null;
  }
}

/**
 * Posts every form that no other script has taken. `data-updates` lists the ids to take from the answer, and then the
 * rest of the page stays as it is. What has the role `status` in the new part is read out.
 */
export function startForms(): void {
  document.body.append(announcer);
  // By the second click of two, another button or a link may have come under the pointer, even on another page.
  let pressed = false;
  document.addEventListener(
    "click",
    (event) => {
      const isAct = closest(event, "form[method=post] button:not([type=button])") !== null;
      if (event.detail <= 1) pressed = isAct;
      else if (pressed || isAct) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    true,
  );
  // The window hears of it last.
  addEventListener("submit", (event) => {
    const form = closest<HTMLFormElement>(event, "form[method=post]");
    if (!form || event.defaultPrevented) return;
    event.preventDefault();
    const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    const body = new FormData(form, event.submitter);
    void once(form, async () => show(form, await request(action, { method: "POST", body })));
  });
  addEventListener("click", (event) => {
    const link = closest<HTMLAnchorElement>(event, "#panel-body :is(.pager a, a[data-stays])");
    if (!link || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    void turnPage(link);
  });
}

/** A live region is heard only if it was on the page before its words. */
const announcer = create("div", { className: "announcer", ariaLive: "polite" });

export function announce(words: string): void {
  // Nothing outside an open drawer can be heard.
  (document.querySelector("dialog:modal") ?? document.body).append(announcer);
  announcer.textContent = "";
  if (words) setTimeout(() => announcer.replaceChildren(words), 100);
}

/** In the drawer, the rest of a list, or a link marked `data-stays`, comes into the drawer. */
async function turnPage(link: HTMLAnchorElement): Promise<void> {
  const body = one("#panel-body");
  try {
    body.replaceChildren(...one("main", await fetchPage(link.href)).childNodes);
    focusOn(body);
    for (const scroller of [body, one("#panel")]) scroller.scrollTop = 0;
  } catch (error) {
    link.parentElement?.querySelector(".mistake")?.remove();
    link.after(create("span", { className: "mistake", role: "alert", textContent: wordsOf(error) }));
  }
}

async function show(form: HTMLFormElement, response: Response): Promise<void> {
  const page = parse(await response.text());
  const wanted = form.dataset.updates?.split(" ");
  // An answer that has none of them is some other page.
  const updates = wanted?.some((id) => page.getElementById(id)) ? wanted : undefined;
  const isElsewhere = response.redirected && response.url !== location.href.replace(/#.*/, "");
  const place = form.closest<HTMLElement>("#panel-body") ?? one("main");
  if (isElsewhere && !updates && place.matches("main")) {
    location.assign(response.url);
    // The form stays busy while the next page loads.
    return new Promise((resolve) => setTimeout(resolve, 1000));
  }
  const focused = document.activeElement;
  const home = updates?.find((id) => document.getElementById(id)?.contains(focused));
  const old = new Set(document.querySelectorAll("[role=status]"));
  if (updates) for (const id of updates) adopt(page, id);
  else place.replaceChildren(...one("main", page).childNodes);
  adopt(page, "badges");
  const news = [...document.querySelectorAll<HTMLElement>("[role=status]")].filter((one) => !old.has(one));
  announce(news.map(({ textContent }) => textContent.trim()).join(" "));
  if (!updates && news[0]) news[0].scrollIntoView({ block: "nearest" });
  if (focused && !focused.isConnected)
    focusOn(document.getElementById(focused.id) ?? document.getElementById(home ?? "") ?? news[0] ?? place);
}

/** The keyboard carries on from where she was, and the page does not move. */
function focusOn(element: HTMLElement): void {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}
