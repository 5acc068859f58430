// An open drawer is one entry in the browser's history, at the address of the page beneath it.

/** `url` is null for the answer to a form, which must not be sent again unasked. */
export interface Entry {
  url: string | null;
}

let leaving: Promise<void> | undefined;

export function currentEntry(): Entry | undefined {
  return history.state?.beside;
}

export async function enter(entry: Entry): Promise<void> {
  await leaving;
  if (currentEntry()) return history.replaceState({ beside: entry }, "");
  // Going back must not undo the scrolling that she does while the drawer is open.
  history.scrollRestoration = "manual";
  history.pushState({ beside: entry }, "");
  history.scrollRestoration = "auto";
}

export function leave(): void {
  if (!currentEntry() || leaving) return;
  leaving = new Promise((resolve) => {
    const arrive = (): void => {
      leaving = undefined;
      resolve();
    };
    addEventListener("popstate", arrive, { once: true });
  });
  history.back();
}

export function forget(): void {
  history.replaceState(null, "");
}

/** Tells of each move that she makes with Back and Forward. */
export function watchHistory(onMove: (entry: Entry | undefined) => void): void {
  let replaced: string | undefined;
  // A page may change its own address while the drawer is open, as a new conversation does. That must outlast the drawer.
  const { replaceState } = History.prototype;
  history.replaceState = (state, unused, url) => {
    const beside = currentEntry();
    const isMoved = beside && url;
    replaceState.call(history, isMoved ? { ...state, beside } : state, unused, url);
    if (isMoved) replaced = location.href;
  };
  addEventListener("popstate", () => {
    if (replaced && !currentEntry()) history.replaceState(history.state, "", replaced);
    replaced = undefined;
    setTimeout(() => {
      history.scrollRestoration = "auto";
    });
    if (!leaving) onMove(currentEntry());
  });
}
