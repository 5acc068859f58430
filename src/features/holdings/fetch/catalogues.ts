import type { CslRecord } from "../../../base/citations/csl.ts";
import { nameOf } from "../../../base/citations/names.ts";
import { Arxiv } from "../../../base/external/look-ups/arxiv.ts";
import { Crossref } from "../../../base/external/look-ups/crossref.ts";
import { EuropePmc } from "../../../base/external/look-ups/europe-pmc.ts";
import { known, type Located, type OpenCopy, VERSIONS } from "../../../base/external/look-ups/open-copy.ts";
import { OpenAlex } from "../../../base/external/look-ups/openalex.ts";
import type { Found } from "../../../base/external/look-ups/service.ts";
import { Unpaywall } from "../../../base/external/look-ups/unpaywall.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Identifier } from "./wanted.ts";

const NAMES = { crossref: "Crossref", arxiv: "arXiv", openalex: "OpenAlex", pmc: "Europe PMC" };
const NO_EMAIL = "Unpaywall was not asked: it needs your e-mail address, as unpaywall-email in carrel.yml.";

type Answer = Located | "unlisted" | "failed";
/** The first to describe the work is believed. */
type Answers = [keyof typeof NAMES, Answer][];

/** All that the services say of one work. */
export interface Description {
  /** Null when none describes it. */
  record: CslRecord | null;
  describedBy: string;
  /** The names of those that report it retracted or withdrawn, that do not list it, and that gave no answer. */
  retractedAt: string[];
  unlisted: string[];
  failed: string[];
  /** The best first. */
  copies: OpenCopy[];
  /** Why Unpaywall had no say, in a sentence. */
  remark?: string | undefined;
}

/** The services, for one request. Each keeps its own pace across the works of that request. */
export class Catalogues {
  private readonly crossref: Crossref;
  private readonly arxiv: Arxiv;
  private readonly openAlex: OpenAlex;
  private readonly pmc: EuropePmc;
  private readonly unpaywall: Unpaywall;
  private readonly email: string | undefined;
  private readonly arxivMirror: string | undefined;

  constructor({ machine: { env }, main }: Library) {
    this.crossref = new Crossref(env);
    this.arxiv = new Arxiv(env);
    this.openAlex = new OpenAlex(env, nameOf);
    this.pmc = new EuropePmc(env);
    this.unpaywall = new Unpaywall(env);
    this.email = main.rules.settings()["unpaywall-email"];
    this.arxivMirror = URL.canParse(env.CARREL_ARXIV_URL ?? "") ? env.CARREL_ARXIV_URL : undefined;
  }

  async describe(wanted: Identifier): Promise<Description> {
    if (wanted.kind === "arxiv") return this.onArxiv(wanted.id, wanted.version);
    const { kind, id } = wanted;
    if (kind === "doi") return this.withDoi(id);
    const pmc = kind === "openalex" ? undefined : await this.pmc.find(kind, id);
    const openAlex =
      typeof pmc === "object" && pmc.record.DOI ? undefined : await this.openAlex.find(kind, id);
    const answers: Answers = [];
    if (pmc) answers.push(["pmc", pmc]);
    if (openAlex) answers.push(["openalex", openAlex]);
    const doi = listed(answers).find(({ record }) => record.DOI)?.record.DOI;
    if (!doi) return gathered(answers);
    const found = (answer?: Answer): Located | undefined => (typeof answer === "object" ? answer : undefined);
    return this.withDoi(doi.toLowerCase(), found(pmc), found(openAlex));
  }

  private async withDoi(doi: string, inPmc?: Located, inOpenAlex?: Located): Promise<Description> {
    const [crossref, pmc, openAlex, open] = await Promise.all([
      this.crossref.find(doi),
      inPmc ?? this.pmc.find("doi", doi),
      inOpenAlex ?? this.openAlex.find("doi", doi),
      this.email ? this.unpaywall.copiesOf(doi, this.email) : null,
    ]);
    const answers: Answers = [
      ["crossref", located(crossref)],
      ["pmc", pmc],
      ["openalex", openAlex],
    ];
    const all = gathered(answers, Array.isArray(open) ? open : []);
    const { PMID, PMCID } = typeof pmc === "object" ? pmc.record : known({});
    return {
      ...all,
      record: all.record && { ...all.record, ...known({ PMID, PMCID }), DOI: all.record.DOI ?? doi },
      failed: open === "failed" ? [...all.failed, "Unpaywall"] : all.failed,
      remark: !open
        ? NO_EMAIL
        : open === "refused"
          ? "Unpaywall refused the unpaywall-email in carrel.yml."
          : undefined,
    };
  }

  /** arXiv often turns programs away. OpenAlex has its records, and it has two hosts for its files. */
  private async onArxiv(id: string, version: string): Promise<Description> {
    const answer = located(await this.arxiv.find(id));
    const answers: Answers = [["arxiv", answer]];
    if (answer === "failed")
      answers.push(["openalex", await this.openAlex.find("doi", `10.48550/arxiv.${id}`)]);
    const all = gathered(answers);
    const mirror = this.arxivMirror;
    const hosts = mirror ? [mirror.replace(/\/+$/, "")] : ["https://arxiv.org", "https://export.arxiv.org"];
    const own = hosts.map(
      (host): OpenCopy => ({
        url: `${host}/pdf/${id}${version}`,
        version: "preprint",
        mirror: mirror && new URL(mirror).origin,
      }),
    );
    return {
      ...all,
      record: all.record && { ...all.record, URL: `https://arxiv.org/abs/${id}` },
      // No other copy is known to be of the version that she named.
      copies: answer === "unlisted" ? [] : version ? own : [...own, ...all.copies],
    };
  }
}

function located(found: Found): Answer {
  return typeof found === "string"
    ? found
    : { record: found.csl ?? {}, retracted: found.retracted, copies: [] };
}

function listed(answers: Answers): (Located & { source: keyof typeof NAMES })[] {
  return answers.flatMap(([source, answer]) => (typeof answer === "string" ? [] : { ...answer, source }));
}

function gathered(answers: Answers, more: OpenCopy[] = []): Description {
  const those = (outcome: Answer): string[] =>
    answers.flatMap(([source, answer]) => (answer === outcome ? NAMES[source] : []));
  const first = listed(answers).find(({ record }) => record.title);
  const rank = ({ version, url }: OpenCopy): number =>
    2 * (version ? VERSIONS.indexOf(version) : VERSIONS.length) + Number(url.endsWith("/fullTextXML"));
  return {
    record: first?.record ?? null,
    describedBy: first?.source ?? "file",
    retractedAt: listed(answers).flatMap(({ source, retracted }) => (retracted ? NAMES[source] : [])),
    unlisted: those("unlisted"),
    failed: those("failed"),
    copies: [...more, ...listed(answers).flatMap(({ copies }) => copies)].sort((a, b) => rank(a) - rank(b)),
  };
}
