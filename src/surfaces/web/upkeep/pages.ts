import type { Hono } from "hono";
import { html } from "hono/html";
import { destinationOf, shown } from "../../../features/backup/destinations.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { operationsOn } from "../../../kernel/operations/operation.ts";
import { callFrom, performWith } from "../../../kernel/operations/perform.ts";
import { type Html, notice, type Page } from "../layout.ts";
import { showing, type Workbench } from "../requests.ts";
import { taskForms, taskRoutes } from "./task-form.ts";

export function upkeepPages(app: Hono, bench: Workbench): void {
  app.get(
    "/upkeep",
    showing(bench, (library) => upkeepPage(library, bench)),
  );
  app.get(
    "/upkeep/usage",
    showing(bench, async (library) => ({
      title: "What models have used",
      place: "Upkeep",
      body: html`<h1>What models have used</h1><div class="words">${await told(library, bench, "usage", { all: true })}</div>`,
    })),
  );
  taskRoutes(app, bench, "/upkeep", [
    "maintain",
    "mirror",
    "drill",
    "forget",
    "check",
    "crawl",
    "replay",
    "doctor",
    "reread",
    "upgrade",
  ]);
}

async function told(
  library: Library,
  bench: Workbench,
  name: string,
  input: object = {},
): Promise<Html | ""> {
  const operation = operationsOn(bench.machine.features, "cli").find((one) => one.name === name);
  if (!operation) return "";
  const call = { ...callFrom({ surface: "web", ...bench }), library };
  return notice(null, String((await performWith(operation, call, input, { text: true })).text), 2);
}

async function upkeepPage(library: Library, bench: Workbench): Promise<Page> {
  const task = taskForms(library, bench, "/upkeep");
  const backup = destinationOf(library, "backup");
  const retractions = library.main.rules.settings()["look-ups"]
    ? "It also asks Crossref whether a work has been retracted."
    : "It does not ask about retractions, because look-ups are off in this library's settings.";
  const body = html`<h1>Upkeep</h1>
<p class="lede">${library.forge ? "The routine work is done on the library's forge, on a schedule." : "Carrel does the routine work by itself while it is open."} Here you can do it now, and see that all is well.</p>
<section class="upkeep" aria-labelledby="today">
<h2 id="today">How things stand</h2>
<div id="standing" data-after-task>${await told(library, bench, "status")}</div>
<p class="onward"><a href="/upkeep/usage">What models have used</a></p>
${task("maintain", { isMain: true, words: `Takes in the inbox, prepares new works for search by meaning, and checks and backs up if that is due. ${retractions}` })}
</section>
<section class="upkeep" aria-labelledby="backing-up">
<h2 id="backing-up">Backup</h2>
<p id="destination" data-after-task>${backup ? html`It is kept at <b>${shown(backup.address)}</b>.` : "None is set up on this computer."} A backup holds everything, personal matters included, so keep it private.</p>
${task("mirror", {
  fields: html`<label class="field">${backup ? "Another place for it, if you want one" : "Where to keep it"} <span class="meta">The whole path of a new folder on another disk, or the address of an empty private git repository.</span><input name="backup" autocomplete="off" spellcheck="false" ${backup ? "" : "required"}></label>`,
})}
${task("drill", { isHidden: !backup, words: "Restores the backup to one side, to prove that it can be done." })}
${task("forget", { isHidden: backup?.from !== "settings", words: "Nothing in the backup is deleted." })}
</section>
<section class="upkeep" aria-labelledby="checks">
<h2 id="checks">Checks</h2>
${task("doctor", { words: "Examines this computer and the library's set-up, and says how to mend each fault." })}
${task("check", { words: "Verifies the record, the map and the holdings. It changes nothing." })}
${task("crawl", { words: "Reads each held file, to see that none is damaged or missing." })}
${task("replay", { words: "Proves that what each model was shown can be rebuilt. No model is called." })}
</section>
<section class="upkeep" aria-labelledby="newer">
<h2 id="newer">After a new version of Carrel</h2>
<p>Each of these makes a proposal, and nothing changes until you accept it.</p>
${task("reread", { words: "Reads your files again where an earlier version may have misread them." })}
${task("upgrade", {
  words: "Brings the library's prompts and rules up to this version, and keeps your edits.",
  fields: html`<details><summary>Choices for the upgrade</summary>
  <label class="tick"><input type="checkbox" name="again"> Propose it even if I refused it before</label>
  <label class="field">Files in which the new wording should replace mine, where they conflict <input name="take" autocomplete="off" spellcheck="false"></label></details>`,
})}
</section>
<section class="upkeep" id="outside" aria-labelledby="outside-heading">
<h2 id="outside-heading">Outside the workbench</h2>
<p>A few things are done once, by whoever installs Carrel: writing out the practice papers, founding a library, putting it on GitHub or Gitea, serving it to a forge or an assistant, setting up a reading copy, testing or migrating the map's format, and moving lenses or voices between libraries. The workbench does not do these. Carrel's manual explains them.</p>
</section>`;
  return { title: "Upkeep", place: "Upkeep", body };
}
