import { sha256 } from "../../base/core/hash.ts";
import { hyphenated } from "../../base/core/words.ts";
import type { Library } from "../../kernel/library/library.ts";
import { artifactPath, bodyOf } from "../drafts/artifact-file.ts";
import { draftOnMain } from "../drafts/on-main.ts";
import { DraftTables, type ProposedArtifact } from "../drafts/record.ts";
import { draftMeant } from "../drafts/slash-commands.ts";
import { itemOf } from "../drafts/standing.ts";

/** A draft as it now stands. */
export interface StandingText {
  draft: ProposedArtifact;
  /** It and the versions before it, refused ones included, since a later one may have kept their words. */
  versions: ProposedArtifact[];
  /** Newer versions that are not refused. */
  later: number[];
  text: string;
  path: string;
  sha256: string;
  isOnMain: boolean;
  /** Someone has changed its file since it was filed. */
  isEdited: boolean;
}

/** A name alone means the last version that is on `main`, or if none is, the last that waits. */
export async function standingText(library: Library, name: string): Promise<StandingText> {
  const { state } = library;
  const meant = draftMeant(library, name);
  const all = state
    .of(DraftTables)
    .proposed.where("name", meant.name)
    .filter(({ kind }) => kind === "draft");
  const isNumbered = !["", meant.name].includes(hyphenated(name.replace(/\(private\)/i, "")));
  const merged = all.findLast((one) => itemOf(state, one)?.status === "accepted");
  const draft = isNumbered ? meant : (merged ?? meant);
  const path = artifactPath(draft);
  const { file, edited } = await draftOnMain(library, draft);
  return {
    draft,
    versions: all.filter(({ version }) => version <= draft.version),
    later: all.flatMap((one) =>
      one.version > draft.version && itemOf(state, one)?.status !== "rejected" ? one.version : [],
    ),
    text: edited ?? bodyOf(draft),
    path,
    sha256: sha256(file ?? draft.page),
    isOnMain: file !== null,
    isEdited: edited !== null,
  };
}
