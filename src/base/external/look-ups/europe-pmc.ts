import { z } from "zod";
import { readJson } from "../../core/hash.ts";
import type { Machine } from "../../core/machine.ts";
import { wordsOf } from "./markup.ts";
import { issuedOn, known, type Located, maybe, type OpenCopy, Text } from "./open-copy.ts";
import { encoded, REAL_TIME, Service } from "./service.ts";

/** Europe PMC allows ten requests a second. */
const GAP_MS = 100;
/** Open access, and free to read. */
const OPEN = ["OA", "F"];

const Author = z.object({ firstName: Text, initials: Text, lastName: Text, collectiveName: Text });
const Link = z.object({ availabilityCode: Text, documentStyle: Text, url: z.string() });
const Article = z.object({
  source: Text,
  pmid: Text,
  pmcid: Text,
  doi: Text,
  title: Text,
  abstractText: Text,
  pubYear: Text,
  pageInfo: Text,
  isOpenAccess: Text,
  authMan: Text,
  authorList: maybe(z.object({ author: z.array(Author) })),
  journalInfo: maybe(z.object({ volume: Text, issue: Text, journal: maybe(z.object({ title: Text })) })),
  pubTypeList: maybe(z.object({ pubType: z.array(z.string()) })),
  fullTextUrlList: maybe(z.object({ fullTextUrl: z.array(Link) })),
});
const Reply = z.object({ resultList: z.object({ result: z.array(Article) }) });

/** Europe PMC's REST API, which has PubMed's records and PubMed Central's texts. It is sent one identifier. */
export class EuropePmc extends Service {
  private readonly mirror: string | undefined;

  constructor(env: Machine["env"]) {
    const named = env.CARREL_EUROPE_PMC_URL;
    super(named || "https://www.ebi.ac.uk/europepmc/webservices/rest", GAP_MS, REAL_TIME);
    this.mirror = named && URL.canParse(named) ? new URL(named).origin : undefined;
  }

  find(kind: "doi" | "pmid" | "pmcid", id: string): Promise<Located | "unlisted" | "failed"> {
    const query = { doi: `DOI:"${id}"`, pmid: `EXT_ID:${id} AND SRC:MED`, pmcid: `PMCID:${id}` }[kind];
    const path = `/search?query=${encoded(query)}&resultType=core&format=json`;
    return this.get<Located | "unlisted">(path, (status, body) => {
      const reply = status === 200 ? readJson(body, Reply) : null;
      if (!reply) return "failed";
      // It is a search, and may bring other works too.
      const article = reply.resultList.result.find((one) => one[kind]?.toLowerCase() === id.toLowerCase());
      return article ? this.located(article) : "unlisted";
    });
  }

  private located(article: z.infer<typeof Article>): Located {
    const { journalInfo, pmcid } = article;
    const isPreprint = article.source === "PPR";
    const version = isPreprint ? "preprint" : article.authMan === "Y" ? "accepted" : "published";
    const copies = (article.fullTextUrlList?.fullTextUrl ?? [])
      .filter(
        ({ availabilityCode = "", documentStyle }) =>
          OPEN.includes(availabilityCode) && documentStyle === "pdf",
      )
      .map(({ url }): OpenCopy => ({ url, version }));
    // The text as JATS has no page numbers, so it comes after the PDF.
    if (pmcid && article.isOpenAccess === "Y")
      copies.push({ url: `${this.base}/${encoded(pmcid)}/fullTextXML`, version, mirror: this.mirror });
    return {
      record: known({
        type: isPreprint ? "article" : "article-journal",
        title: wordsOf(article.title).replace(/\.$/, ""),
        author: article.authorList?.author.flatMap(({ firstName, initials, lastName, collectiveName }) => {
          const given = wordsOf(firstName ?? initials);
          if (lastName) return { family: wordsOf(lastName), ...(given && { given }) };
          return collectiveName ? { literal: wordsOf(collectiveName) } : [];
        }),
        issued: issuedOn(article.pubYear),
        "container-title": wordsOf(journalInfo?.journal?.title),
        volume: wordsOf(journalInfo?.volume),
        issue: wordsOf(journalInfo?.issue),
        page: wordsOf(article.pageInfo),
        abstract: wordsOf(article.abstractText?.replace(/<\/?h4>/g, " ")),
        DOI: /^10\.\d{4,9}\/\S+$/.exec(article.doi ?? "")?.[0],
        PMID: wordsOf(article.pmid),
        PMCID: wordsOf(pmcid),
      }),
      retracted: article.pubTypeList?.pubType.some((type) => /^retracted publication$/i.test(type)) ?? false,
      copies,
    };
  }
}
