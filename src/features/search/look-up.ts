import { CarrelError } from "../../base/core/errors.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { onBoundary } from "../../base/core/span.ts";
import { askedFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { blobPath } from "../../kernel/record/paths.ts";

/** A `doc:` id may be cut short, as citations show it, so long as it names one copy. */
export function wholePointer({ main }: LibraryView, written: string): string {
  return written
    .trim()
    .replace(/^t\d/, "turn:$&")
    .replace(/(?<=^doc:)[0-9a-f]{8,63}(?=#|$)/, (prefix) => {
      const [copy, rival] = main.manifest.copies.startingWith(prefix);
      if (copy && !rival) return copy.id;
      throw new CarrelError(
        "not-found",
        `doc:${prefix} does not name one access copy.`,
        "Copy the pointer again, with more of its digits.",
      );
    });
}

export async function bytesAt(
  library: Library,
  written: string,
  view: LibraryView = library,
): Promise<Buffer> {
  const { state, repository } = library;
  const { kind, id, span } = parsePointer(wholePointer(library, written));
  const bytes =
    kind === "blob"
      ? await repository.read(state.head.get().commit ?? "", blobPath(id))
      : askedFor(view, pointerTo(kind, id));
  if (!bytes)
    throw new CarrelError(
      "not-found",
      `The library has no ${pointerTo(kind, id)}.`,
      "`carrel search` finds pointers.",
    );
  if (!span) return bytes;
  if (onBoundary(bytes, span.start) && onBoundary(bytes, span.end))
    return bytes.subarray(span.start, span.end);
  throw new CarrelError(
    "bad-input",
    `The range ${span.start}-${span.end} runs past the end of the text, or splits a character.`,
    `The text has ${bytes.length} bytes.`,
  );
}
