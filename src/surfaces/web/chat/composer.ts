import { html } from "hono/html";
import { identityOf } from "../../../kernel/library/identity.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import type { Html } from "../layout.ts";
import { type Place, scopeLine } from "./scope.ts";

export async function composer(library: Library, place: Place): Promise<Awaited<Html>> {
  const { rules } = library.main;
  const completions = [
    ...commandsOf(library).map(({ name, takes, does }) => ({
      word: `/${name}`,
      takes,
      hint: does.replaceAll("`", ""),
    })),
    ...Object.entries(rules.roles()).map(([name, role]) => ({ word: `@${name}`, takes: "", hint: role.for })),
  ];
  const usual = rules.settings().template;
  const templates = rules
    .templateNames()
    .map((name) => html`<option ${name === usual ? "selected" : ""}>${name}</option>`);
  const where =
    "conversation" in place
      ? html`<input type="hidden" name="conversation" value="${place.conversation.id}">`
      : html`<span id="opening"><label class="meta">Template <select name="template">${templates}</select></label><input type="hidden" name="only" value="${place.only}"></span>`;
  return html`<form id="composer" method="post" action="/say" data-library="${await identityOf(library)}" data-completions="${JSON.stringify(completions)}">
  <p id="trouble" class="problem" role="alert" hidden></p>
  <ul id="completions" role="listbox" aria-label="Completions" tabindex="0" hidden></ul>
  ${scopeLine(library, place)}
  <textarea name="text" rows="2" required aria-label="Your message" aria-autocomplete="list" aria-controls="completions" placeholder="Ask a question. Type / for commands, or @ for a role."></textarea>
  <div class="controls">
    ${where}
    <span id="status" class="meta" role="status"></span>
    <button>Send</button>
  </div>
</form>`;
}
