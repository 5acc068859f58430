import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Actor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { bullets } from "../../../base/core/words.ts";
import { assertMayGoOut } from "../../../kernel/disclosure/to-outside.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { KnownWorks } from "../entries/known-works.ts";
import { assertLookUps } from "./consent.ts";
import type { Fetched, Fetcher } from "./fetcher.ts";
import { decoded, type Wanted, written } from "./wanted.ts";

export interface Request {
  actor: Actor;
  wanted: Wanted[];
  progress(message: string): void;
  /** What is not fetched by then is left, and named. */
  signal?: AbortSignal | undefined;
}

/** The one way to a download. The files last only as long as `propose` does. */
export async function withFetched<Result>(
  library: Library,
  { actor, wanted, progress, signal }: Request,
  propose: (got: Pick<Fetcher, "entries" | "arrivals"> & { fetched: Fetched[] }) => Promise<Result>,
): Promise<Result> {
  if (actor.kind !== "person")
    throw new CarrelError("not-allowed", "Only a person's request starts a download.", "Ask her to send it.");
  assertLookUps(library, "Adding by identifier or address");
  for (const { kind, id } of wanted)
    if (kind === "url" && id.includes("?")) assertMayGoOut(library, decoded(id.slice(id.indexOf("?"))));
  const { Fetcher } = await import("./fetcher.ts");
  const folder = await mkdtemp(join(tmpdir(), "carrel-fetched-"));
  try {
    const fetcher = new Fetcher(library, await KnownWorks.of(library), folder, signal);
    const distinct = [...new Map(wanted.map((one) => [written(one), one])).values()];
    const fetched: Fetched[] = [];
    for (const [place, one] of distinct.entries()) {
      progress(`Fetching ${place + 1} of ${distinct.length}`);
      fetched.push(await fetcher.fetch(one));
      if (library.machine.interrupted?.aborted)
        throw new CarrelError("interrupted", "Carrel was stopped, and nothing was added.", "Add them again.");
    }
    return await propose({ entries: fetcher.entries, arrivals: fetcher.arrivals, fetched });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function fetchedText(view: LibraryView, fetched: Fetched[]): string {
  return bullets(
    fetched.map(({ asked, outcome, work, waitsIn, notes }) => {
      const fate = {
        copy: "Downloaded.",
        record: "It has no text here, so it can be cited but is never evidence.",
        failed: "Not added.",
        held: "You hold it already.",
        waiting: `It waits already${waitsIn ? `, in ${proposalName(view, waitsIn)}` : ""}.`,
        withdrawn: "You have retracted or superseded it, so it was not fetched.",
      }[outcome];
      return [`${code(asked)}:`, work && `${plain(work)}.`, fate, plain(notes.join(" "))]
        .filter(Boolean)
        .join(" ");
    }),
  );
}
