import type { Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { flattened, series } from "../../../base/core/words.ts";
import { addArrivals } from "../../../features/holdings/add.ts";
import { type AddedByName, addWanted } from "../../../features/holdings/fetch/add-named.ts";
import { FROM_EACH, find } from "../../../features/holdings/fetch/find.ts";
import { switchLookUps } from "../../../features/holdings/fetch/switch-look-ups.ts";
import { namesListed, type Wanted, wantedBy } from "../../../features/holdings/fetch/wanted.ts";
import { withSent } from "../../../features/holdings/intake/sent.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { oneAtATime } from "../../../kernel/library/one-at-a-time.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { badges, type Html, page } from "../layout.ts";
import {
  blaming,
  formOf,
  Mistake,
  showing,
  streaming,
  type Workbench,
  wantsEvents,
  writing,
} from "../requests.ts";
import { findsList, MOST_FROM_EACH } from "./intake-finds.ts";
import { addPage, TOO_MUCH, UPLOAD_BYTES, waitingNote, zone } from "./intake-page.ts";
import { report } from "./intake-report.ts";

const MOST_IDENTIFIERS = 100;

const Search = z.object({
  words: z.string().transform(flattened),
  most: z.coerce.number().int().min(1).max(MOST_FROM_EACH).default(FROM_EACH),
});

export function dropZone(library: Library): Html {
  return zone(library, html`Or <a href="/holdings/add">add by DOI, find papers, or import from Zotero</a>.`);
}

export function intakePages(app: Hono, bench: Workbench): void {
  /** Each addition sees what the one before it proposed, so nothing is fetched, paid for or proposed twice. */
  function adding(
    context: Context,
    under: "uploaded" | "fetched",
    add: (session: Session) => Promise<AddedByName>,
  ): Response | Promise<Response> {
    const addAndShow = (
      show: (library: Library, told: Html) => Html,
      progress?: Session["progress"],
    ): Promise<Html> =>
      writing(
        bench,
        (session) => {
          const { library } = session;
          const onWait = (): void => session.progress("Waiting for an earlier addition");
          return oneAtATime(library, { kind: "addition", onWait }, async () =>
            show(library, report(library, await add(session))),
          );
        },
        progress,
      );
    if (!wantsEvents(context))
      return context.html(
        addAndShow((library, told) => page(library, addPage(library, { [under]: told }))).then(String),
      );
    const parts = (library: Library, told: Html): Html =>
      html`<div class="report">${told}</div>${badges(library)}${waitingNote(library)}`;
    return streaming(context, async (send, progress) => send("added", await addAndShow(parts, progress)));
  }

  app.get(
    "/holdings/add",
    showing(bench, (library) => addPage(library)),
  );

  const onError = (): never => {
    throw new CarrelError("over-limit", TOO_MUCH, "");
  };
  app.post("/holdings", bodyLimit({ maxSize: UPLOAD_BYTES, onError }), async (context) => {
    const { files } = await context.req.parseBody({ all: true });
    const sent = [files].flat().filter((file): file is File => file instanceof File && file.name !== "");
    return adding(context, "uploaded", (session) =>
      withSent(sent, (arrivals) => addArrivals(session, arrivals, { model: bench.model })),
    );
  });

  app.post("/holdings/add", async (context) => {
    const { identifiers } = await formOf(context.req, z.object({ identifiers: z.string() }));
    const wanted = wantedIn(identifiers);
    return adding(context, "fetched", (session) => {
      assertLookUpsOn(session.library, "identifiers");
      return blaming("identifiers", () => addWanted(session, wanted, { model: bench.model }));
    });
  });

  // A POST, since the words leave the machine, and any site can lead her browser to a GET.
  app.post(
    "/holdings/find",
    showing(bench, async (library, request) => {
      const { words, most } = await formOf(request, Search);
      assertLookUpsOn(library, "words");
      const finds = await blaming("words", () => find(library, words, most));
      return addPage(library, { words, found: findsList(library, finds, words, most) });
    }),
  );

  app.post("/holdings/look-ups", async (context) => {
    const { to } = await formOf(context.req, z.object({ to: z.enum(["on", "off"]) }));
    await writing(bench, (session) => switchLookUps(session, to === "on"));
    return context.redirect("/holdings/add", 303);
  });
}

/** For a page that was opened while they were on. */
function assertLookUpsOn({ main }: Library, field: string): void {
  if (!main.rules.settings()["look-ups"])
    throw new Mistake(field, "Look-ups are off, so nothing was sent. Reload this page to switch them on.");
}

/** It never names a file of this machine. */
function wantedIn(text: string): Wanted[] {
  const names = namesListed(text);
  const unknown = names.filter((name) => !wantedBy(name)).map((name) => `“${clip(name, 60)}”`);
  const refusal = (words: string): Mistake => new Mistake("identifiers", words);
  if (names.length === 0) throw refusal("Give a DOI, an arXiv number, a PMID or a web address.");
  if (unknown.length > 0) {
    const named = series(
      unknown.length > 4 ? [...unknown.slice(0, 3), `${unknown.length - 3} more`] : unknown,
    );
    throw refusal(
      `Carrel sees no DOI, arXiv number, PMID or web address in ${named}, so nothing was fetched. To look for a title, use Find papers.`,
    );
  }
  if (names.length > MOST_IDENTIFIERS)
    throw refusal(
      `That is ${names.length} works, so nothing was fetched. Give at most ${MOST_IDENTIFIERS} at once.`,
    );
  return names.flatMap((name) => wantedBy(name) ?? []);
}
