import { adopt, closest, create, one } from "./dom.ts";
import { parse, Refusal, request, wordsOf } from "./server.ts";

/** Says what went wrong beside the field at fault, or else at the end of the form. What she typed stays. */
export function showMistake(form: HTMLFormElement, error: unknown): void {
  clearMistake(form);
  const id = `mistake-${[...document.forms].indexOf(form)}`;
  const mistake = create("p", { id, className: "mistake", role: "alert", textContent: wordsOf(error) });
  const field = error instanceof Refusal && error.field ? form.elements.namedItem(error.field) : null;
  if (!(field instanceof HTMLElement) || field.matches("[type=hidden]")) {
    form.append(mistake);
    return;
  }
  (field.closest("label") ?? field).after(mistake);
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
 * rest of the page stays as it is.
 */
export function startForms(): void {
  // By the second click of two, another button may have come under the pointer.
  document.addEventListener(
    "click",
    (event) => event.detail > 1 && closest(event, "form[method=post] button") && event.preventDefault(),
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
}

async function show(form: HTMLFormElement, response: Response): Promise<void> {
  const updates = form.dataset.updates?.split(" ");
  const isElsewhere = response.redirected && response.url !== location.href.replace(/#.*/, "");
  const place = form.closest("#panel-body") ?? one("main");
  if (isElsewhere && !updates && place.matches("main")) return location.assign(response.url);
  const page = parse(await response.text());
  if (updates) for (const id of updates) adopt(page, id);
  else place.replaceChildren(...one("main", page).childNodes);
  adopt(page, "badges");
}
