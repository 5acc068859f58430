import { adopt, closest, create, one } from "../../browser/dom.ts";
import { fetchPage, wordsOf } from "../../browser/server.ts";
import { currentEntry, type Entry, enter, forget, leave, watchHistory } from "./panel-history.ts";

const OPENS_BESIDE = /^\/(passage\?|seen\/|map\/edges\/)/;
/** As in reading.css. On a narrower screen there is no room for two things, and the drawer covers the page. */
const ROOM_BESIDE = matchMedia("(min-width: 60rem)");

/** Counts what she has asked for, so that an answer which comes after a later wish is not shown. */
let wishes = 0;
let opener: Element | null = null;

const panel = (): HTMLDialogElement => one<HTMLDialogElement>("#panel");

/** Passages, evidence, contexts and findings are pages of their own. Here they open in a drawer, and she keeps her place. */
export async function showBeside(url: string, options?: RequestInit): Promise<void> {
  const wish = ++wishes;
  if (!panel().contains(document.activeElement)) opener = document.activeElement;
  const page = await fetchPage(url, options).catch(wordsOf);
  if (wish === wishes) await enter({ url: options?.method === "POST" ? null : url });
  if (wish !== wishes) return;
  const body = one("#panel-body");
  if (typeof page === "string")
    body.replaceChildren(create("p", { className: "problem", role: "alert", textContent: page }));
  else {
    body.replaceChildren(...one("main", page).childNodes);
    adopt(page, "badges");
  }
  panel().ariaLabel = body.querySelector("h1")?.textContent ?? "Details";
  open();
  body.scrollTop = 0;
  if (!body.querySelector(".reader")) body.querySelector("mark")?.scrollIntoView({ block: "center" });
}

export function coversThePage(): boolean {
  return panel().matches(":modal");
}

export function closePanel(): void {
  hide();
  leave();
}

function open(): void {
  if (!panel().open) keepingHerPlace(() => (ROOM_BESIDE.matches ? panel().show() : panel().showModal()));
  one("#panel-body").focus({ preventScroll: true });
}

function hide(): void {
  wishes++;
  if (!panel().open) return;
  const hadFocus = document.activeElement === document.body || panel().contains(document.activeElement);
  keepingHerPlace(() => panel().close());
  // A PDF takes much memory, and Forward fetches it again.
  panel().querySelector(".reader")?.remove();
  if (hadFocus) (openerNow() ?? one("main")).focus({ preventScroll: true });
}

/** The page beneath may have been drawn again since, with a new link or button in the place of the old. */
function openerNow(): HTMLElement | SVGElement | null {
  const [href, action] = [opener?.getAttribute("href"), opener?.closest("form")?.getAttribute("action")];
  const twin = href ? `a[href="${CSS.escape(href)}"]` : `form[action="${CSS.escape(action ?? "")}"] button`;
  const now = opener?.isConnected ? opener : document.querySelector(twin);
  return now !== document.body && (now instanceof HTMLElement || now instanceof SVGElement) ? now : null;
}

/** The page narrows to make room, and its lines break anew. What she clicked stays at the same height. */
function keepingHerPlace(change: () => void): void {
  const isInView = (element: Element): boolean => {
    const { top } = element.getBoundingClientRect();
    return top >= 0 && top < innerHeight;
  };
  const anchor = [openerNow(), ...document.querySelectorAll("main :is(p, li)")].find(
    (one) => one && isInView(one),
  );
  const [top, scrolled] = [anchor?.getBoundingClientRect().top, scrollY];
  change();
  if (anchor && top !== undefined) scrollBy(0, anchor.getBoundingClientRect().top - top);
  else scrollTo(scrollX, scrolled);
}

function follow(entry: Entry | undefined): void {
  if (!entry) hide();
  else if (entry.url) void showBeside(entry.url);
  else if (one("#panel-body").hasChildNodes()) open();
  else forget();
}

function onClick(event: MouseEvent): void {
  if (event.target === panel() && coversThePage()) closePanel();
  const link = closest<HTMLElement>(event, "a[href]");
  const href = link?.getAttribute("href") ?? "";
  if (!link || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey) return;
  if (OPENS_BESIDE.test(href) || link.matches("[data-panel]")) {
    event.preventDefault();
    // By the second click of two, the page has narrowed, and another link may have come under the pointer.
    if (event.detail > 1) return;
    // Safari does not give a link the focus when it is clicked.
    if (!panel().contains(link)) link.focus({ preventScroll: true });
    void showBeside(href);
  } else if (panel().contains(link) && href.startsWith(`${location.pathname}${location.search}#`)) {
    // A place in the page beneath takes the drawer's entry, so that Back does not open it again.
    event.preventDefault();
    hide();
    forget();
    location.replace(href);
  }
}

export function startPanel(): void {
  // What scrolls must be reachable by keyboard.
  one("#panel-body").tabIndex = 0;
  document.addEventListener("click", onClick);
  document.addEventListener("submit", (event) => {
    if (closest(event, "#panel > form")) {
      event.preventDefault();
      return closePanel();
    }
    const form = closest<HTMLFormElement>(event, "form[data-panel]");
    if (!form || panel().contains(form)) return;
    event.preventDefault();
    void showBeside(form.action, { method: "POST", body: new FormData(form, event.submitter) });
  });
  // The window hears of it last, so a list of completions can take the key first.
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented || event.isComposing) return;
    if (panel().open) event.preventDefault();
    closePanel();
  });
  // A phone's own Back gesture closes a modal dialog in this way.
  panel().addEventListener("cancel", closePanel);
  ROOM_BESIDE.addEventListener("change", () => {
    if (!panel().open) return;
    panel().close();
    open();
  });
  watchHistory(follow);
  if (currentEntry()) follow(currentEntry());
}
