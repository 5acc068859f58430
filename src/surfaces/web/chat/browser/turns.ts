import { adopt, create, one } from "../../browser/dom.ts";
import { fetchPage, parse, postForEvents, wordsOf } from "../../browser/server.ts";

const LOOK_AGAIN_MS = 2000;

/**
 * Sends what the form holds, and keeps the turns up to date. It uses the form's textarea, `#status` and `#trouble`.
 * `onRecorded` must leave the page at the conversation's address, and the form with a `conversation` field.
 */
export function startTurns(
  form: HTMLFormElement,
  onRecorded: (conversation: string, sent: string) => void,
): void {
  const [turns, status, trouble] = [one("#turns"), one("#status"), one("#trouble")];
  const draft = create("div", { className: "turn reply words writing" });
  const drawn = new Map([...turns.children].map((turn) => [turn.id, turn.outerHTML]));
  let unrecorded = false;

  /** A turn that has not changed is left alone, so what she has unfolded stays so. */
  function redraw(page: Document): void {
    const fresh = one("#turns", page);
    let before: HTMLElement | null = null;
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

  async function catchUp(): Promise<void> {
    const page = await fetchPage(location.pathname);
    following(() => redraw(page));
    adopt(page, "heading");
    document.title = page.title;
    if (turns.dataset.busy === "true") setTimeout(() => catchUp().catch(() => undefined), LOOK_AGAIN_MS);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (unrecorded) return;
    const sent = one<HTMLTextAreaElement>("textarea", form).value;
    [unrecorded, trouble.hidden, status.textContent] = [true, true, "Sending…"];
    try {
      await postForEvents(form.action, new FormData(form), {
        recorded(conversation) {
          const isNew = !form.elements.namedItem("conversation");
          unrecorded = false;
          onRecorded(conversation, sent);
          if (isNew)
            fetchPage(location.pathname).then(
              (page) => adopt(page, "heading"),
              () => undefined,
            );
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
      trouble.textContent = `${wordsOf(error)} ${unrecorded ? "Your words are still in the box." : "Your words are on the record."}`;
      [unrecorded, trouble.hidden, status.textContent] = [false, false, ""];
      draft.remove();
    }
  });

  if (turns.dataset.busy === "true") catchUp().catch(() => undefined);
  if (form.elements.namedItem("conversation") && !location.hash)
    scrollTo(0, document.documentElement.scrollHeight);
}

/** Keeps the end in view, unless she has scrolled away from it. */
function following(change: () => void): void {
  const atEnd = innerHeight + scrollY > document.documentElement.scrollHeight - 160;
  change();
  if (atEnd) scrollTo(0, document.documentElement.scrollHeight);
}
