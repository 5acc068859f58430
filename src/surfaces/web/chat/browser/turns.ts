import { adopt, closest, one } from "../../browser/dom.ts";
import { once } from "../../browser/forms.ts";
import {
  fetchPage,
  followEvents,
  type Handlers,
  parse,
  Refusal,
  request,
  TurnedAway,
  wordsOf,
} from "../../browser/server.ts";
import { withStorage } from "./draft.ts";
import { noteHerFolds, redrawTurns } from "./redraw.ts";

/** Carries the id of a conversation that has grown. */
export const TURNS_CHANNEL = "carrel:turns";
const LOOK_AGAIN_MS = 2000;
/** For a browser that will store nothing. */
const submissions = new Map<string, string>();

/**
 * Sends what the form holds, and keeps the turns up to date. It uses the form's textarea, `#status` and `#trouble`.
 * `onRecorded` must leave the page at the conversation's address, and the form with a `conversation` field.
 */
export function startTurns(
  form: HTMLFormElement,
  onRecorded: (conversation: string, sent: string) => void,
): void {
  const [turns, status, trouble] = [one("#turns"), one("#status"), one("#trouble")];
  const otherTabs = new BroadcastChannel(TURNS_CHANNEL);
  const conversation = (): string => String(new FormData(form).get("conversation") ?? "");
  const fromFirst = (url: string): string => `${url}?from=${turns.dataset.from ?? ""}`;
  /** A page listens on one connection, since a browser allows few. */
  let listening: AbortController | null = null;
  let isSending = false;

  function tell(words: string): void {
    // An alert is read out each time that it is written.
    if (trouble.textContent === words) return;
    [trouble.textContent, trouble.hidden] = [words, words === ""];
  }

  const into = (selector: string) => (html: string) => {
    const sent = one("[data-turn]", parse(html));
    following(() =>
      turns.querySelector(`#live-${sent.dataset.turn} ${selector}`)?.replaceChildren(...sent.childNodes),
    );
  };
  const handlers: Handlers = {
    draft: into(".writing"),
    doing: into(".doing"),
    turns(html) {
      const page = parse(html);
      const hadFocus = turns.contains(document.activeElement);
      following(() => redrawTurns(turns, page));
      adopt(page, "badges");
      if (hadFocus && document.activeElement === document.body) moveFocusOn(turns);
      if (turns.classList.contains("cut-off")) tell("");
      turns.classList.remove("cut-off");
    },
  };

  async function refreshHeading(): Promise<void> {
    const page = await fetchPage(location.pathname).catch(() => null);
    if (!page) return;
    adopt(page, "heading");
    document.title = page.title;
  }

  /** Sees a stream to its end, and looks again after a broken connection. */
  async function listen(own: AbortController, stream: Promise<void>): Promise<void> {
    try {
      await stream;
      await refreshHeading();
    } catch (error) {
      if (own.signal.aborted) return;
      // What is in the box is not on the record, and she must not be told that it is.
      const isAllSent = turns.dataset.busy === "true" && !one<HTMLTextAreaElement>("textarea", form).value;
      tell(`${wordsOf(error)}${isAllSent ? " Your words are on the record." : ""}`);
      // A fault of the work itself stays on show. The want of a connection is over when one is made.
      const isCutOff = !(error instanceof Refusal) || error instanceof TurnedAway;
      turns.classList.toggle("cut-off", isCutOff);
      if (isCutOff) setTimeout(catchUp, LOOK_AGAIN_MS);
    } finally {
      if (listening === own) listening = null;
    }
  }

  function catchUp(): void {
    if (listening || !conversation() || !form.isConnected) return;
    listening = new AbortController();
    const { signal } = listening;
    void listen(listening, followEvents(fromFirst(`/c/${conversation()}/live`), handlers, { signal }));
  }

  /** Resolves once the record has what was posted. Its stream then takes the place of any other. */
  function post(
    action: string,
    body: FormData,
    onceRecorded?: (conversation: string) => void,
  ): Promise<void> {
    const own = new AbortController();
    return new Promise((resolve, reject) => {
      const recorded = (id: string): void => {
        listening?.abort();
        listening = own;
        onceRecorded?.(id);
        otherTabs.postMessage(id);
        void listen(own, stream);
        resolve();
      };
      const stream = followEvents(
        fromFirst(action),
        { ...handlers, recorded },
        { method: "POST", body, signal: own.signal },
      );
      stream.catch(reject);
    });
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSending) return;
    const [sent, body] = [one<HTMLTextAreaElement>("textarea", form).value, new FormData(form)];
    const [key, isNew] = [`submission ${location.pathname}`, !conversation()];
    body.set("submission", submissionUnder(key));
    [isSending, status.textContent] = [true, "Sending…"];
    tell("");
    await post("/say", body, (id) => {
      submissions.delete(key);
      withStorage((storage) => storage.removeItem(key));
      onRecorded(id, sent);
      if (isNew) void refreshHeading();
      scrollTo(0, document.documentElement.scrollHeight);
    }).catch((error: unknown) => tell(`${wordsOf(error)} Your words are still in the box.`));
    [isSending, status.textContent] = [false, ""];
  });

  turns.addEventListener("submit", (event) => {
    const button = closest<HTMLFormElement>(event, "[data-follow], [data-stop]");
    if (!button) return;
    event.preventDefault();
    tell("");
    void once(button, async () => {
      if ("follow" in button.dataset) return post(button.action, new FormData(button));
      await request(button.action, { method: "POST" });
      catchUp();
    });
  });

  // Stop stays in view, below the masthead, however long the reply grows.
  const masthead = one(".masthead");
  new ResizeObserver(() => {
    const covers = getComputedStyle(masthead).position === "sticky";
    turns.style.setProperty("--under-masthead", `${covers ? masthead.offsetHeight : 0}px`);
  }).observe(masthead);
  noteHerFolds(turns);
  otherTabs.addEventListener("message", ({ data }) => data === conversation() && catchUp());
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
  if (turns.dataset.busy === "true") catchUp();
  if (conversation() && !location.hash) scrollTo(0, document.documentElement.scrollHeight);
}

/** The name of this sending. It is kept until the record has the message, so that sending again adds nothing. */
function submissionUnder(key: string): string {
  let name = submissions.get(key) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  withStorage((storage) => {
    name = storage.getItem(key) ?? name;
    storage.setItem(key, name);
  });
  submissions.set(key, name);
  return name;
}

/** The button that she pressed has gone, and the keyboard should not be sent back to the top of the page. */
function moveFocusOn(turns: HTMLElement): void {
  const last = [...turns.querySelectorAll<HTMLElement>("[data-part]")].at(-1) ?? turns;
  last.tabIndex = -1;
  last.focus({ preventScroll: true });
}

/** Keeps the end in view, unless she has scrolled away from it or is reaching for Stop. */
function following(change: () => void): void {
  const atEnd = innerHeight + scrollY > document.documentElement.scrollHeight - 160;
  const isReaching = matchMedia("(hover: hover)").matches && document.querySelector("[data-stop]:hover");
  change();
  if (atEnd && !isReaching) scrollTo(0, document.documentElement.scrollHeight);
}
