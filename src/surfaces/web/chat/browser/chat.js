import { adopt } from "../../browser/dom.ts";
import { fetchPage, parse, postForEvents } from "../../browser/server.ts";
import { startCompletion } from "./completion.js";

const LOOK_AGAIN_MS = 2000;

export function startChat() {
  const form = document.querySelector("#composer");
  const box = form.elements.text;
  const [turns, status, trouble] = ["#turns", "#status", "#trouble"].map((id) => document.querySelector(id));
  const draft = Object.assign(document.createElement("div"), { className: "turn reply words writing" });
  const draftKey = () => `draft ${location.pathname}`;
  const drawn = new Map([...turns.children].map((turn) => [turn.id, turn.outerHTML]));
  let unrecorded = false;

  /** Keeps the end in view, unless she has scrolled away from it. */
  function following(change) {
    const atEnd = innerHeight + scrollY > document.documentElement.scrollHeight - 160;
    change();
    if (atEnd) scrollTo(0, document.documentElement.scrollHeight);
  }

  /** A turn that has not changed is left alone, so what she has unfolded stays so. */
  function redraw(page) {
    const fresh = page.getElementById("turns");
    let before = null;
    for (const turn of [...fresh.children]) {
      const [old, html] = [document.getElementById(turn.id), turn.outerHTML];
      if (old && drawn.get(turn.id) !== html) old.replaceWith(turn);
      if (!old) turns.insertBefore(turn, before ? before.nextSibling : null);
      drawn.set(turn.id, html);
      before = document.getElementById(turn.id);
    }
    turns.dataset.busy = fresh.dataset.busy;
    adopt(page, "badges");
  }

  async function catchUp() {
    const page = await fetchPage(location.pathname);
    following(() => redraw(page));
    adopt(page, "heading");
    document.title = page.title;
    if (turns.dataset.busy === "true") setTimeout(() => catchUp().catch(() => undefined), LOOK_AGAIN_MS);
  }

  /** Her words leave the box only now that the record has them. */
  function recorded(conversation, sent) {
    unrecorded = false;
    localStorage.removeItem(draftKey());
    if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
    if (form.elements.conversation) return;
    history.replaceState(null, "", `/c/${conversation}`);
    form.elements.template.closest("label").replaceWith(
      Object.assign(document.createElement("input"), {
        type: "hidden",
        name: "conversation",
        value: conversation,
      }),
    );
    document.querySelector("#earlier")?.remove();
    fetchPage(location.pathname).then(
      (page) => adopt(page, "heading"),
      () => undefined,
    );
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (unrecorded) return;
    const sent = box.value;
    [unrecorded, trouble.hidden, status.textContent] = [true, true, "Sending…"];
    try {
      await postForEvents(form.action, new URLSearchParams(new FormData(form)), {
        recorded(conversation) {
          recorded(conversation, sent);
          status.textContent = "Recorded. Waiting for the reply…";
          scrollTo(0, document.documentElement.scrollHeight);
        },
        progress(words) {
          status.textContent = `${words}…`;
        },
        draft: (html) =>
          following(() => {
            draft.replaceChildren(...parse(html).body.childNodes);
            if (html) turns.after(draft);
            else draft.remove();
          }),
        turns: (html) => following(() => redraw(parse(html))),
      });
      status.textContent = "";
      await catchUp();
    } catch (error) {
      trouble.textContent = `${error.message} ${unrecorded ? "Your words are still in the box." : "Your words are on the record."}`;
      [unrecorded, trouble.hidden, status.textContent] = [false, false, ""];
      draft.remove();
    }
  });

  // An offer is never sent for her, and never takes the place of what she has typed.
  turns.addEventListener("click", (event) => {
    const offer = event.target.closest("button[data-offer]")?.dataset.offer;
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
  if (turns.dataset.busy === "true") catchUp().catch(() => undefined);
  if (form.elements.conversation && !location.hash) scrollTo(0, document.documentElement.scrollHeight);
}
