import type { Machine } from "../../../base/core/machine.ts";
import { Arxiv } from "../../../base/external/look-ups/arxiv.ts";
import { findBook } from "../../../base/external/look-ups/calibre.ts";
import { Crossref } from "../../../base/external/look-ups/crossref.ts";
import type { Found, Listing } from "../../../base/external/look-ups/service.ts";
import type { Extracted } from "../extract/extraction.ts";
import { folded } from "../extract/sections.ts";
import { CROSSREF_TYPES } from "./species.ts";
import type { Identity } from "./titles.ts";

const OPENING_CHARS = 20_000;
export const ARXIV_DOI = /^10\.48550\//;

/** Asks outside catalogues about a file. They describe a work, and never give it an identifier. */
export class LookUps {
  private readonly env: Machine["env"];
  private readonly crossref: Crossref;
  private readonly arxiv: Arxiv;

  constructor(env: Machine["env"]) {
    this.env = env;
    this.crossref = new Crossref(env);
    this.arxiv = new Arxiv(env);
  }

  /** For a file with an identifier. The first catalogue to describe it is believed, and any may report a retraction. */
  async describe(identity: Identity, extracted: Extracted): Promise<Identity> {
    const { doi, arxiv, isbn } = identity;
    let known = identity;
    if (doi && !ARXIV_DOI.test(doi))
      known = withListing(known, "crossref", await this.crossref.find(doi), extracted);
    if (arxiv) known = withListing(known, "arxiv", await this.arxiv.find(arxiv), extracted);
    if (isbn && known.describedBy === "file")
      known = withListing(known, "calibre", await findBook({ isbn }, this.env), extracted);
    return known;
  }

  /** For a book with no identifier. A search by title finds namesakes, so the file must name the author too. */
  async recogniseBook(identity: Identity, extracted: Extracted): Promise<Identity> {
    const { title } = identity;
    const found = title ? await findBook({ title }, this.env) : "unlisted";
    if (found === "failed") return flagged(identity, "look-up-failed");
    if (found === "unlisted") return identity;
    const surname = found.authors[0]?.split(" ").at(-1);
    const isSame = folded(found.title ?? "").startsWith(folded(title ?? ""));
    if (!isSame || !surname || !isPrintedIn(extracted, surname)) return identity;
    // The listing may be of another edition.
    const year = identity.year ?? found.year;
    return { ...described(identity, found), year, identifiedBy: "calibre", describedBy: "calibre" };
  }
}

function withListing(
  identity: Identity,
  source: Identity["describedBy"],
  found: Found,
  extracted: Extracted,
): Identity {
  if (found === "unlisted") return identity;
  if (found === "failed") return flagged(identity, "look-up-failed");
  const known = found.retracted ? flagged(identity, "retracted") : identity;
  if (known.describedBy !== "file" || !found.title) return known;
  if (extracted.title && !isPrintedIn(extracted, found.title)) return flagged(known, "title-mismatch");
  const species = CROSSREF_TYPES.get(found.type) ?? known.species;
  return { ...described(known, found), species, describedBy: source };
}

function described(identity: Identity, { title, authors, year, csl: listed }: Listing): Identity {
  const { author, issued, ...stated } = identity.csl ?? {};
  const { DOI: _doi, ISBN, ...found } = listed ?? {};
  const csl = {
    ...stated,
    ...(author && authors.length === 0 && { author }),
    ...(issued && year === null && { issued }),
    ...found,
    ...(ISBN && found["container-title"] && { ISBN }),
  };
  return {
    ...identity,
    csl: Object.keys(csl).length > 0 ? csl : undefined,
    title: title ?? identity.title,
    authors: authors.length > 0 ? authors : identity.authors,
    year: year ?? identity.year,
  };
}

function flagged(identity: Identity, flag: string): Identity {
  return { ...identity, flags: [...new Set([...identity.flags, flag])] };
}

/** Most of the words will do: a formula or a subtitle is seldom printed as it is listed. */
function isPrintedIn({ title, authors, markdown }: Extracted, phrase: string): boolean {
  const opening = folded([title, ...authors, markdown.slice(0, OPENING_CHARS)].join(" "));
  const words = phrase.split(/[\s-]+/).map(folded);
  const length = (some: string[]): number => some.join("").length;
  return 2 * length(words.filter((word) => opening.includes(word))) > length(words);
}
