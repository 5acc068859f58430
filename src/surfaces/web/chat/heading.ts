import { html } from "hono/html";
import { threadUrl } from "../../../base/forge/address.ts";
import { TITLE_CHARACTERS } from "../../../features/conversation/conversations.ts";
import { personalNodes } from "../../../kernel/disclosure/personal.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Conversation } from "../../../kernel/record/rows.ts";
import type { Html } from "../layout.ts";

/** What she can do with a conversation as a whole. */
export function conversationTools(library: Library, { id, thread }: Conversation, title: string): Html {
  const { forge } = library;
  const rename =
    thread === undefined
      ? html`<form id="rename" class="inline" method="post" action="/c/${id}/name">
      <input name="name" value="${title}" aria-label="Name" maxlength="${TITLE_CHARACTERS}" required autocomplete="off">
      <button>Keep this name</button>
    </form>`
      : html`<p>It takes its name from ${forge ? html`<a href="${threadUrl(forge, thread)}" rel="noreferrer">its issue</a>` : "its issue"}. Change the title there.</p>`;
  const personal = html` Turns about personal matters are left out, unless you save it with them, as <a href="/c/${id}/export?format=html&personal=yes" download>a web page with them</a> or <a href="/c/${id}/export?personal=yes" download>Markdown with them</a>.`;
  return html`<div id="tools">
  <details name="tools"><summary>Rename</summary>${rename}</details>
  <details name="tools"><summary>Save</summary>
    <p>Save it as <a href="/c/${id}/export?format=html" download>a web page</a>, to read or print, or as <a href="/c/${id}/export" download>Markdown</a>, to edit.${personalNodes(library).length > 0 && personal}</p>
  </details>
  <a class="away" href="/conversations">All conversations</a>
  <a class="away" href="/">New</a>
</div>`;
}
