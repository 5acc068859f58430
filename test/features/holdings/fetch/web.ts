import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, beforeEach } from "vitest";
import type { Network } from "../../../../src/base/core/machine.ts";
import { REAL_NETWORK } from "../../../../src/base/external/downloads/network.ts";

export type Page =
  | { status?: number; headers?: Record<string, string>; body?: string | Buffer }
  | ((response: ServerResponse) => void);

/** What every made-up site resolves to. Nothing connects to it. */
export const PUBLIC = "100.128.0.1";

export interface Web {
  /** Under `site/path`, or for a service `/service/path`. A key with `?` matches the start of the query too. */
  pages: Record<string, Page>;
  requests: { url: string; headers: IncomingHttpHeaders }[];
  /** Every service's address. */
  env: Record<string, string>;
  network: Network;
  port: number;
}

const EMPTY: Record<string, Page> = { "/pmc/search": json({ hitCount: 0, resultList: { result: [] } }) };

/** The services and every site, as one server on loopback, for one file of tests. */
export function useWeb(): Web {
  const web: Web = {
    pages: {},
    requests: [],
    env: {},
    port: 0,
    network: {
      resolve: async (host) => (host.startsWith("intranet.") ? ["10.0.0.7"] : [PUBLIC]),
      get: ({ hostname, pathname, search }, _, signal) =>
        REAL_NETWORK.get(
          new URL(`http://${hostname}:${web.port}${pathname}${search}`),
          ["127.0.0.1"],
          signal,
        ),
    },
  };
  // Node looks up no IP address, so one in a URL would be connected to.
  const { get } = web.network;
  web.network.get = (url, ...rest) =>
    /\.test$|^127\.0\.0\.1$/.test(url.hostname)
      ? get(url, ...rest)
      : Promise.reject(new Error("No such site"));
  const server = createServer(({ url: path = "", headers }, response) => {
    const url = decodeURIComponent(`${headers.host?.replace(/^127\.0\.0\.1|:\d+$/g, "")}${path}`);
    web.requests.push({ url, headers });
    const pages = Object.entries({ ...web.pages, ...EMPTY });
    const [, page = { status: 404 }] =
      pages.find(([key]) => (key.includes("?") ? url.startsWith(key) : url.split("?")[0] === key)) ?? [];
    if (typeof page === "function") page(response);
    else response.writeHead(page.status ?? 200, page.headers).end(page.body);
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    web.port = (server.address() as AddressInfo).port;
    const at = (service: string): string => `http://127.0.0.1:${web.port}/${service}`;
    web.env = {
      CARREL_CROSSREF_URL: at("crossref"),
      CARREL_ARXIV_URL: at("arxiv"),
      CARREL_OPENALEX_URL: at("openalex"),
      CARREL_UNPAYWALL_URL: at("unpaywall"),
      CARREL_EUROPE_PMC_URL: at("pmc"),
    };
  });
  beforeEach(() => {
    web.pages = {};
    web.requests = [];
  });
  afterAll(() => {
    server.close();
    server.closeAllConnections();
  });
  return web;
}

export function json(value: unknown, status = 200): Page {
  return { status, headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

export function redirect(location: string): Page {
  return { status: 302, headers: { location, "set-cookie": "session=1" } };
}

export function crossrefItem(DOI: string, title: string, more: object = {}): object {
  const author = [{ given: "Ada", family: "Reed" }];
  const issued = { "date-parts": [[2019, 4]] };
  return {
    DOI,
    type: "journal-article",
    title: [title],
    author,
    issued,
    "container-title": ["Shore"],
    ...more,
  };
}

export function crossref(doi: string, title: string, more: object = {}): Record<string, Page> {
  const message = crossrefItem(doi, title, more);
  return { [`/crossref/works/${doi}`]: json({ status: "ok", "message-type": "work", message }) };
}

export function openAlexWork(
  doi: string | null,
  title: string,
  pdfs: string[][] = [],
  more: object = {},
): object {
  return {
    id: "https://openalex.org/W42",
    doi: doi && `https://doi.org/${doi}`,
    title,
    type: "article",
    language: null,
    publication_date: "2019-04-01",
    is_retracted: false,
    authorships: [{ raw_author_name: "Ada Reed", author: { display_name: "A. Reed" } }],
    biblio: { volume: "3", issue: null, first_page: "1", last_page: "2" },
    primary_location: { is_oa: false, source: { display_name: "Shore", type: "journal" } },
    locations: [
      { is_oa: false, pdf_url: "https://closed.test/paper.pdf", version: "publishedVersion", source: null },
      ...pdfs.map(([pdf_url, version = null]) => ({ is_oa: true, pdf_url, landing_page_url: null, version })),
    ],
    ...more,
  };
}
