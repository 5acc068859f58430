import { adopt, forEvery, one } from "../../browser/dom.ts";
import { showMistake } from "../../browser/forms.ts";
import { fetchPage, followEvents } from "../../browser/server.ts";

export function startWriting(): void {
  forEvery<HTMLFormElement>("form[data-follows]", follow);
  forEvery("[data-when]", showWhenChosen);
  forEvery<HTMLAnchorElement>("a[data-bytes]", save);
  forEvery("[data-copies]", copyOnClick);
  forEvery(".desk [data-arrives]", (news) => news.focus());
  // An estimate holds for the form as it was.
  forEvery(".desk form.sheet[data-updates=estimate]", (form) =>
    form.addEventListener("input", () => one("#estimate").replaceChildren()),
  );
}

/** Shows a run's progress, and then the page as it stands at the end. */
async function follow(form: HTMLFormElement): Promise<void> {
  const progress = (words: string): void => {
    one("[role=status]", form).textContent = words;
  };
  try {
    await followEvents(form.dataset.follows ?? "", { progress });
    const page = await fetchPage(location.href);
    if (!form.isConnected) return;
    one("main").replaceChildren(...one("main", page).childNodes);
    adopt(page, "badges");
    if (document.activeElement === document.body) one("main h1").focus({ preventScroll: true });
  } catch (error) {
    one("progress", form).hidden = true;
    showMistake(form, error);
  }
}

/** `data-when` is the name of a list in the same form, and then the choices for which this part is shown. */
function showWhenChosen(part: HTMLElement): void {
  const [name, ...choices] = part.dataset.when?.split(" ") ?? [];
  const list = one<HTMLSelectElement>(`select[name=${name}]`, part.closest("form") ?? document);
  const show = (): void => {
    part.hidden = !choices.includes(list.value);
  };
  list.addEventListener("change", show);
  // Back restores her choice, and fires no change.
  addEventListener("pageshow", show);
  show();
}

function save(link: HTMLAnchorElement): void {
  const bytes = Uint8Array.from(atob(link.dataset.bytes ?? ""), (byte) => byte.charCodeAt(0));
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
}

function copyOnClick(button: HTMLElement): void {
  const words = one(`#${button.dataset.copies}`);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(words.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(words);
      button.textContent = "Selected, for you to copy";
    }
  });
}
