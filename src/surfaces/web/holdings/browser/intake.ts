import { adopt, closest, create, forEvery, one } from "../../browser/dom.ts";
import { once } from "../../browser/forms.ts";
import { parse, postForEvents, wordsOf } from "../../browser/server.ts";
import { filesDropped, type Named } from "./dropped.ts";

export function startIntake(): void {
  forEvery<HTMLFormElement>("#drop", startDrop);
  document.addEventListener("submit", (event) => {
    const form = closest<HTMLFormElement>(event, "form[data-intake]");
    if (!form) return;
    event.preventDefault();
    void once(form, () => fetchNamed(form));
  });
}

/** Each addition has a report of its own, the newest first. */
function newReport(reports: Element): HTMLElement {
  const report = create("div", { className: "report", ariaBusy: "true" });
  reports.prepend(report);
  return report;
}

async function send(url: string, body: FormData, report: HTMLElement, what: string): Promise<void> {
  const progress = (words: string): void =>
    report.replaceChildren(create("p", { className: "meta", textContent: `${what}${words}…` }));
  progress("Sending");
  await postForEvents(url, body, {
    progress,
    added(html) {
      const page = parse(html);
      report.replaceWith(one(".report", page));
      adopt(page, "badges");
      adopt(page, "files-waiting");
    },
  });
}

/** What she typed stays, so that one that failed can be tried again. */
async function fetchNamed(form: HTMLFormElement): Promise<void> {
  const row = form.closest("li");
  const reports = row ? one(".reports", row) : one("#fetched");
  if (row) reports.replaceChildren();
  const report = newReport(reports);
  await send(form.action, new FormData(form), report, "").finally(() => report.remove());
}

function startDrop(form: HTMLFormElement): void {
  async function bringIn(coming: Named[] | Promise<Named[]>): Promise<void> {
    const report = newReport(one("#intake"));
    let what = "";
    try {
      const files = await coming;
      const [first] = files;
      if (first) what = `${first[1]}${files.length > 1 ? ` and ${files.length - 1} more` : ""}: `;
      if (files.reduce((bytes, [{ size }]) => bytes + size, 0) > Number(form.dataset.mostBytes))
        throw new Error(form.dataset.tooMuch);
      const body = new FormData();
      for (const [file, path] of files) body.append("files", file, path);
      await send(form.action, body, report, what);
    } catch (error) {
      report.ariaBusy = null;
      report.replaceChildren(
        create("p", { className: "problem", role: "alert", textContent: what + wordsOf(error) }),
      );
    }
  }

  for (const input of form.querySelectorAll("input"))
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])].map(
        (file): Named => [file, file.webkitRelativePath || file.name],
      );
      input.value = "";
      void bringIn(files.filter(([, path]) => !path.includes("/.")));
    });
  // Words that are dragged into a field are not an upload.
  const isOurs = ({ dataTransfer }: DragEvent): boolean =>
    form.isConnected && Boolean(dataTransfer?.types.includes("Files"));
  document.addEventListener("dragover", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!isOurs(event) || !event.dataTransfer) return;
    event.preventDefault();
    form.classList.remove("over");
    form.scrollIntoView({ block: "nearest" });
    void bringIn(filesDropped(event.dataTransfer));
  });
}
