import type { LibraryView } from "../../kernel/library/view.ts";
import type { AddedByName } from "./fetch/add-named.ts";
import type { AddedFile } from "./intake/batch.ts";

/** Where a file that was added now is. `not-read`: it could not be opened, so nothing of it was proposed. */
export interface FileStanding {
  file: AddedFile;
  place: "waiting" | "held" | "not-read";
  isQuarantined: boolean;
  proposal: number | null;
}

export function standingOfFile({ state }: LibraryView, file: AddedFile): FileStanding {
  const item = file.sha256 ? state.items.get(`file:${file.sha256}`) : null;
  const proposal = item?.status === "waiting" ? item.proposal : null;
  const place = file.sha256 === null ? "not-read" : proposal ? "waiting" : "held";
  return { file, place, isQuarantined: file.sha256 !== null && file.reason !== null, proposal };
}

/** The proposals that anything of an addition waits in: its own, and earlier ones that had the same. */
export function proposalsHolding(
  view: LibraryView,
  {
    proposal,
    files,
    entries = [],
    fetched = [],
  }: Pick<AddedByName, "proposal" | "files" | "entries" | "fetched">,
): number[] {
  const works = new Set(entries.map(({ work }) => work));
  const waiting = works.size > 0 ? view.state.items.where("status", "waiting") : [];
  const numbers = [
    proposal,
    ...files.map((file) => standingOfFile(view, file).proposal),
    ...fetched.map(({ waitsIn }) => waitsIn),
    ...waiting
      .filter(({ mending }) => mending?.kind === "entry" && works.has(mending.subject))
      .map((item) => item.proposal),
  ];
  return [...new Set(numbers)].filter((number) => number !== null);
}
