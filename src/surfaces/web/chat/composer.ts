import { html } from "hono/html";
import type { Library } from "../../../kernel/library/library.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import type { Html } from "../layout.ts";

export function composer(library: Library, conversation: string | null): Html {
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
  return html`<form id="composer" method="post" action="/say" data-completions="${JSON.stringify(completions)}">
  <p id="trouble" class="problem" role="alert" hidden></p>
  <ul id="completions" role="listbox" aria-label="Completions" hidden></ul>
  <textarea name="text" rows="2" required aria-label="Your message" aria-autocomplete="list" aria-controls="completions" placeholder="Ask a question. Type / for commands, or @ for a role."></textarea>
  <div class="controls">
    ${conversation ? html`<input type="hidden" name="conversation" value="${conversation}">` : html`<label class="meta">Template <select name="template">${templates}</select></label>`}
    <span id="status" class="meta" role="status"></span>
    <button>Send</button>
  </div>
</form>`;
}
