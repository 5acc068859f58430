import { isUtf8 } from "node:buffer";
import { sha256 } from "../../../base/core/hash.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { draftRemoval, SECRET_REMOVED, withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Holding } from "../../../kernel/record/events/proposals.ts";
import type { Extracted } from "../extract/extraction.ts";
import { isParsed } from "../extract/formats.ts";
import { sourceOf } from "../extract/source.ts";
import type { Master } from "./master.ts";

/** The flag of a file whose text had a key removed, though the original that is kept still holds it. */
export const SECRET_IN_MASTER = "secret-in-master";

export const NOT_KEPT =
  "The file holds what looks like a key or token, so no copy was kept. Revoke the key, take it out of the file, and add that.";

/** A file with a marker for each key in its name and, if it is text, in its content. Every other byte is as it came. */
export function masterWithoutSecrets(library: Library, given: Master): Master {
  const named = withoutKeys(library, given.name);
  const master = named.removed > 0 ? { ...given, name: named.text, hadSecret: true } : given;
  const { name, content } = master;
  const source = content && sourceOf(name, content);
  if (!source || source.opening === null || isParsed(source)) return master;
  const { bytes } = source;
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const { text, removed } = withoutKeys(library, bytes.toString(encoding));
  if (removed === 0) return master;
  const clean = Buffer.from(text, encoding);
  return { ...master, content: clean, sha256: sha256(clean), bytes: clean.length, hadSecret: true };
}

/** What was read from a file, with a marker for each key that its master still holds. */
export function extractedWithoutSecrets(library: Library, extracted: Extracted): Extracted {
  const { text: markdown, removed } = withoutKeys(library, extracted.markdown);
  if (removed === 0) return extracted;
  const title = extracted.title && withoutKeys(library, extracted.title).text;
  return { ...extracted, markdown, title, flags: [...(extracted.flags ?? []), SECRET_IN_MASTER] };
}

/** She can take a key out of her own document, but not out of a published one, which must still be possible to hold. */
export function mayKeepWithSecret({ committed }: Master, { mediaType }: Extracted): boolean {
  return committed === true || ["application/pdf", "application/epub+zip"].includes(mediaType);
}

/** Raises a finding if a key was found in the file. */
export function draftKeyFinding(draft: Drafting, { sha256: id, name, flags }: Holding): void {
  const remains = flags.includes(SECRET_IN_MASTER)
    ? "The original file, which is in git, still holds it."
    : undefined;
  if (remains || flags.includes(SECRET_REMOVED))
    draftRemoval(draft, { removed: 1, about: `file:${id}`, place: `The file ${name}`, remains });
}
