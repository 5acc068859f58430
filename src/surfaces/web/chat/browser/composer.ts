import { closest, create, one } from "../../browser/dom.ts";
// @ts-expect-error
import { startCompletion } from "./completion.js";
import { startTurns } from "./turns.ts";

export function startComposer(form: HTMLFormElement): void {
  const box = one<HTMLTextAreaElement>("textarea", form);
  const draftKey = (): string => `draft ${location.pathname}`;

  /** Her words leave the box only now that the record has them. */
  function recorded(conversation: string, sent: string): void {
    localStorage.removeItem(draftKey());
    if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
    if (form.elements.namedItem("conversation")) return;
    history.replaceState(null, "", `/c/${conversation}`);
    one("[name=template]", form)
      .closest("label")
      ?.replaceWith(create("input", { type: "hidden", name: "conversation", value: conversation }));
    document.querySelector("#earlier")?.remove();
  }

  // An offer is never sent for her, and never takes the place of what she has typed.
  one("#turns").addEventListener("click", (event) => {
    const offer = closest(event, "button[data-offer]")?.dataset.offer;
    if (!offer) return;
    if (!box.value.split("\n").includes(offer))
      box.value = [box.value.trimEnd(), offer].filter(Boolean).join("\n\n");
    localStorage.setItem(draftKey(), box.value);
    box.focus();
    const blank = /<fill in: [^<>]*>/.exec(box.value);
    if (blank) box.setSelectionRange(blank.index, blank.index + blank[0].length);
  });

  startCompletion(form, box);
  box.value ||= localStorage.getItem(draftKey()) ?? "";
  box.addEventListener("input", () => localStorage.setItem(draftKey(), box.value));
  box.addEventListener("keydown", (event) => {
    // On a phone there is no Shift, so Enter makes a new line.
    const sends = event.key === "Enter" && !event.shiftKey && !matchMedia("(pointer: coarse)").matches;
    if (!sends || event.defaultPrevented || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  startTurns(form, recorded);
}
