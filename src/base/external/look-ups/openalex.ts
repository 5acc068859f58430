import { z } from "zod";
import type { CslName } from "../../citations/csl.ts";
import { readJson } from "../../core/hash.ts";
import type { Machine } from "../../core/machine.ts";
import { wordsOf } from "./markup.ts";
import { copyAt, issuedOn, known, type Located, maybe, pageRange, type Results, Text } from "./open-copy.ts";
import { encoded, REAL_TIME, Service, type Timing } from "./service.ts";

/** Well within OpenAlex's hundred requests a second. */
const GAP_MS = 100;
const TYPES = new Map<string | undefined, string>([
  ["article", "article-journal"],
  ["review", "article-journal"],
  ["letter", "article-journal"],
  ["editorial", "article-journal"],
  ["preprint", "article"],
  ["book", "book"],
  ["book-chapter", "chapter"],
  ["dissertation", "thesis"],
  ["report", "report"],
  ["dataset", "dataset"],
  ["standard", "standard"],
]);

const Location = z.object({
  is_oa: maybe(z.boolean()),
  pdf_url: Text,
  landing_page_url: Text,
  version: Text,
  source: maybe(z.object({ display_name: Text, type: Text, host_organization_name: Text })),
});
const Work = z.object({
  id: z.string(),
  doi: Text,
  ids: maybe(z.object({ pmid: Text })),
  title: Text,
  type: Text,
  language: Text,
  publication_date: Text,
  is_retracted: maybe(z.boolean()),
  authorships: maybe(
    z.array(z.object({ raw_author_name: Text, author: maybe(z.object({ display_name: Text })) })),
  ),
  biblio: maybe(z.object({ volume: Text, issue: Text, first_page: Text, last_page: Text })),
  primary_location: maybe(Location),
  locations: maybe(z.array(Location)),
});
const FIELDS = Object.keys(Work.shape).join(",");
const List = z.object({ meta: z.object({ count: z.int() }), results: z.array(Work) });

/** OpenAlex's API. It is sent an identifier or the words of a search, and her key for it if she has one. */
export class OpenAlex extends Service {
  private readonly query: string;
  private readonly nameOf: (written: string) => CslName;

  /** OpenAlex gives each name whole, and `nameOf` takes it apart. */
  constructor(env: Machine["env"], nameOf: (written: string) => CslName, timing: Timing = REAL_TIME) {
    super(env.CARREL_OPENALEX_URL || "https://api.openalex.org", GAP_MS, timing);
    const key = env.OPENALEX_API_KEY?.trim();
    this.query = `select=${FIELDS}${key ? `&api_key=${encoded(key)}` : ""}`;
    this.nameOf = nameOf;
  }

  find(kind: "doi" | "pmid" | "pmcid" | "openalex", id: string): Promise<Located | "unlisted" | "failed"> {
    const name = `${kind === "openalex" ? "" : `${kind}:`}${encoded(id).replaceAll("%2F", "/")}`;
    return this.get<Located | "unlisted">(`/works/${name}?${this.query}`, (status, body) => {
      if (status === 404) return "unlisted";
      // Its answer to requests that come too fast.
      if (status === 403) return null;
      const work = status === 200 ? readJson(body, Work) : null;
      return work ? this.located(work) : "failed";
    });
  }

  search(words: string, most: number): Promise<Results | "failed"> {
    // These signs are operators there, and a title's question mark would have the search refused.
    const path = `/works?search=${encoded(words.replace(/[?*!|~]/g, " "))}&per_page=${most}&${this.query}`;
    return this.get<Results>(path, (status, body) => {
      if (status === 403) return null;
      const list = status === 200 ? readJson(body, List) : null;
      return list
        ? { total: list.meta.count, works: list.results.map((one) => this.located(one)) }
        : "failed";
    });
  }

  private located(work: z.infer<typeof Work>): Located {
    const { biblio, primary_location: home } = work;
    const source = home?.source?.type === "repository" ? undefined : home?.source;
    const names = (work.authorships ?? []).map((one) =>
      wordsOf(one.raw_author_name ?? one.author?.display_name),
    );
    return {
      record: known({
        type: source?.type === "conference" ? "paper-conference" : (TYPES.get(work.type) ?? "document"),
        title: wordsOf(work.title),
        author: names.filter(Boolean).map((name) => this.nameOf(name)),
        issued: issuedOn(work.publication_date),
        "container-title": wordsOf(source?.display_name),
        publisher: wordsOf(source?.host_organization_name),
        volume: wordsOf(biblio?.volume),
        issue: wordsOf(biblio?.issue),
        page: wordsOf(pageRange(biblio?.first_page, biblio?.last_page)),
        language: wordsOf(work.language),
        DOI: /10\.\d{4,9}\/\S+$/.exec(work.doi ?? "")?.[0],
        PMID: /\d+$/.exec(work.ids?.pmid ?? "")?.[0],
        URL: work.doi ? undefined : /^https:\/\/openalex\.org\/W\d+$/.exec(work.id)?.[0],
      }),
      retracted: work.is_retracted === true,
      copies: (work.locations ?? []).flatMap((one) =>
        one.is_oa ? copyAt(one.pdf_url ?? one.landing_page_url, one.version) : [],
      ),
    };
  }
}
