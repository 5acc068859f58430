import type { HonoRequest } from "hono";
import { html } from "hono/html";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Html } from "../layout.ts";
import { pullLink } from "../pull-link.ts";

/** What an address says of the form that she has just sent. */
const TOLD = ["done", "proposal", "chosen"];

/** For the links of a page, which must not tell it again. */
export function withoutOutcome(request: HonoRequest): { url: string } {
  const url = new URL(request.url);
  for (const name of TOLD) url.searchParams.delete(name);
  return { url: url.href };
}

/** `done` is said unless the change still waits. */
export function outcome(view: LibraryView, request: HonoRequest, done: string): Html | false {
  const proposal = view.state.proposals.get(request.query("proposal") ?? "");
  if (proposal?.status === "rejected") return false;
  const words =
    proposal?.status === "open"
      ? html`It is proposed, and holds once it is merged. ${decisionLink(view, proposal.number)}`
      : done;
  return html`<p class="answer" role="status">${words}</p>`;
}

export function decisionLink(view: LibraryView, proposal: number): Html {
  const url = pullLink(view, proposal);
  return url
    ? html`<a href="${url}" rel="noreferrer">Open the pull request</a>`
    : html`<a href="/proposals/${proposal}">Review it</a>`;
}
