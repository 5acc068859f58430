import { closest, create, one } from "../../browser/dom.ts";
import { startCompletion } from "./completion.ts";
import { startDraft } from "./draft.ts";
import { startTurns } from "./turns.ts";

export function startComposer(form: HTMLFormElement): void {
  const box = one<HTMLTextAreaElement>("textarea", form);
  const draft = startDraft(form);

  /** Her words leave the box only now that the record has them. */
  function recorded(conversation: string, sent: string): void {
    draft.forget();
    if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
    if (!form.elements.namedItem("conversation")) {
      history.replaceState(null, "", `/c/${conversation}`);
      one("#opening", form).replaceWith(
        create("input", { type: "hidden", name: "conversation", value: conversation }),
      );
      one("#conversations").classList.add("beside");
    }
    draft.keep();
  }

  /** An offer is never sent for her, and never takes the place of what she has typed. */
  function take(offer: string): void {
    if (!`\n${box.value.trim()}\n`.includes(`\n${offer.trim()}\n`))
      box.value = [box.value.trimEnd(), offer].filter(Boolean).join("\n\n");
    draft.keep();
    box.focus();
    const blank = /<fill in: [^<>]*>/.exec(box.value);
    if (blank) box.setSelectionRange(blank.index, blank.index + blank[0].length);
    else box.setSelectionRange(box.value.length, box.value.length);
  }

  one("#turns").addEventListener("click", (event) => {
    const offer = closest(event, "button[data-offer]")?.dataset.offer;
    if (offer) take(offer);
  });
  document.addEventListener("carrel:offer", (event) => {
    if (!form.isConnected || !(event instanceof CustomEvent) || typeof event.detail !== "string") return;
    event.preventDefault();
    take(event.detail);
  });
  const url = new URL(location.href);
  const asked = url.searchParams.get("ask");
  if (asked) {
    take(asked);
    // It is in the draft now. A reload must not bring back what she has since changed.
    url.searchParams.delete("ask");
    history.replaceState(history.state, "", url);
  }

  startCompletion(form, box);
  box.addEventListener("keydown", (event) => {
    // On a phone there is no Shift, so Enter makes a new line.
    const sends = event.key === "Enter" && !event.shiftKey && !matchMedia("(pointer: coarse)").matches;
    if (!sends || event.defaultPrevented || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  startTurns(form, recorded);
}
