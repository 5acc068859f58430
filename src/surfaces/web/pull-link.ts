import type { Hono } from "hono";
import { CarrelError } from "../../base/core/errors.ts";
import { whereDecided } from "../../features/review/decide.ts";
import { forgeFor } from "../../kernel/library/forge-access.ts";
import { pullOf } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import { reading, type Workbench } from "./requests.ts";

/** Where a proposal is decided. Null without a forge. */
export function pullLink(view: LibraryView, proposal: number): string | null {
  const pull = pullOf(view, proposal);
  return view.forge && !pull ? `/proposals/${proposal}/pull` : whereDecided(view, proposal, pull);
}

/** The record may not learn a pull request's number until the next sweep, so the forge is asked when she follows the link. */
export function pullPages(app: Hono, bench: Workbench): void {
  app.get("/proposals/:number{[0-9]+}/pull", (context) =>
    reading(bench, async (library) => {
      const number = Number(context.req.param("number"));
      if (!library.state.proposals.get(number))
        throw new CarrelError("not-found", "There is no such proposal.", "");
      const forge = await forgeFor(library);
      const pull = pullOf(library, number) ?? (await forge?.pullFrom(branchOf(number)))?.number ?? null;
      return context.redirect(whereDecided(library, number, pull) ?? `/proposals/${number}`);
    }),
  );
}
