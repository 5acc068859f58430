import type { CslRecord } from "../../../base/citations/csl.ts";
import type { Machine } from "../../../base/core/machine.ts";
import { download, type Terms } from "../../../base/external/downloads/download.ts";
import type { OpenCopy, Version } from "../../../base/external/look-ups/open-copy.ts";
import { describedAs } from "../../../kernel/library/catalogue.ts";
import { extract } from "../extract/extract.ts";
import { formOf, pageAt } from "./page.ts";
import { objectionTo } from "./right-copy.ts";

const MOST_TRIES = 8;

export interface Copy {
  bytes: Buffer;
  extension: string;
  /** The host that it came from. */
  site: string;
  version: Version | null;
}

export function siteOf(address: string): string {
  return (URL.canParse(address) && new URL(address).host) || "The address";
}

/** The first of these that proves to be the work, and a sentence for each that did not. A web page never is. */
export async function firstCopy(
  copies: OpenCopy[],
  record: CslRecord,
  terms: Terms,
  machine: Machine,
): Promise<{ copy: Copy | null; problems: string[] }> {
  const queue = copies.map((copy) => ({ ...copy, isLinked: false }));
  const tried = new Set<string>();
  const problems = new Set<string>();
  for (let next = queue.shift(); next; next = queue.shift()) {
    const { url, version, mirror, isLinked } = next;
    if (tried.has(url)) continue;
    if (tried.size === MOST_TRIES) {
      problems.add(`Only the first ${MOST_TRIES} addresses were tried.`);
      break;
    }
    tried.add(url);
    const got = await download(url, { ...terms, mirror });
    if ("problem" in got) {
      problems.add(`${siteOf(url)} ${got.problem}.`);
      continue;
    }
    const [form, site] = [formOf(got.bytes), got.url.host];
    if (form === "pdf" || form === "xml") {
      const read = await extract(`download.${form}`, got.bytes, { machine });
      // PubMed Central gives the front matter alone where a publisher allows no more.
      const isAbstract = form === "xml" && !got.bytes.includes("<body");
      const objection = isAbstract
        ? "gave only the abstract"
        : objectionTo(read, record, describedAs(record).arxiv);
      if (!objection)
        return { copy: { bytes: got.bytes, extension: form, site, version }, problems: [...problems] };
      problems.add(`${site} ${objection}.`);
      continue;
    }
    const pdf = form === "html" && !isLinked ? (await pageAt(got.url, got.bytes)).pdf : null;
    if (pdf) queue.unshift({ url: pdf, version, isLinked: true });
    else problems.add(`${site} gave ${form ? "a web page" : "something else"} in place of the paper.`);
  }
  return { copy: null, problems: [...problems] };
}
