import { adopt } from "../../browser/dom.ts";
import { parse, postForEvents } from "../../browser/server.ts";

export function startDrop() {
  const form = document.querySelector("#drop");
  const status = document.querySelector("#status");
  form.querySelector("button").hidden = true;

  async function bringIn(files) {
    const body = new FormData();
    for (const file of files) body.append("files", file);
    [form.ariaBusy, status.textContent] = [true, "Sending…"];
    try {
      await postForEvents(form.action, body, {
        progress(words) {
          status.textContent = `${words}…`;
        },
        added(html) {
          const page = parse(html);
          adopt(page, "intake");
          adopt(page, "badges");
        },
      });
      status.textContent = "Done.";
    } catch (error) {
      status.textContent = error.message;
    }
    form.ariaBusy = false;
    form.reset();
  }

  form.elements.files.addEventListener("change", ({ target }) => bringIn([...target.files]));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    form.classList.remove("over");
    const dropped = [...event.dataTransfer.items].map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
    });
    bringIn((await Promise.all(dropped)).flat());
  });
}

/** A folder gives its entries a batch at a time. Hidden files are passed over, as `carrel add` does. */
async function filesIn(folder) {
  const reader = folder.createReader();
  const files = [];
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files.flat();
    for (const entry of entries.filter(({ name }) => !name.startsWith(".")))
      files.push(
        await (entry.isDirectory
          ? filesIn(entry)
          : new Promise((resolve, reject) => entry.file(resolve, reject))),
      );
  }
}
