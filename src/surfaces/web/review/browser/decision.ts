import { closest, one } from "../../browser/dom.ts";

/** One field serves two buttons, and only one of them needs it filled in. */
export function startDecisions(): void {
  document.addEventListener("click", (event) => {
    const button = closest<HTMLButtonElement>(event, "button[name=decision]");
    if (button?.form)
      one<HTMLInputElement>("[name=reason]", button.form).required = "needsReason" in button.dataset;
  });
}
