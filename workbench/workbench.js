// Every page works without this. It streams what takes time, and opens details beside the page.
import { startChat } from "./chat.js";
import { startDrop } from "./drop.js";
import { startModels } from "./models.js";
import { startPanel } from "./panel.js";

startPanel();
if (document.querySelector("#composer")) startChat();
if (document.querySelector("#drop")) startDrop();
if (document.querySelector("#install")) startModels();

// One field serves two buttons, and only one of them needs it filled in.
document.addEventListener("click", ({ target }) => {
  if (target.name === "decision") target.form.elements.reason.required = "needsReason" in target.dataset;
});
