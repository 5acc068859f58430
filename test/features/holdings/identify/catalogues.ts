import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, beforeEach } from "vitest";

export type Reply = { status?: number; headers?: Record<string, string>; body: string } | "silence" | "drop";

export interface Catalogues {
  /** Given out in turn. The last is repeated. */
  replies: Reply[];
  requests: string[];
  env: Record<string, string>;
}

/** Crossref and arXiv on loopback, for one file of tests. */
export function catalogues(): Catalogues {
  const state: Catalogues = { replies: [], requests: [], env: {} };
  const server = createServer((request, response) => {
    state.requests.push(request.url ?? "");
    const reply = (state.replies.length > 1 ? state.replies.shift() : state.replies[0]) ?? "drop";
    if (reply === "drop") request.socket.destroy();
    else if (reply !== "silence") response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    state.env = { CARREL_CROSSREF_URL: origin, CARREL_ARXIV_URL: origin };
  });
  beforeEach(() => {
    state.replies = [];
    state.requests = [];
  });
  afterAll(() => {
    server.close();
    server.closeAllConnections();
  });
  return state;
}

export function crossrefWork(
  fields: Record<string, unknown> = {},
  headers: Record<string, string> = {},
): Reply {
  const message = {
    DOI: "10.5555/tide.12",
    type: "journal-article",
    title: ["Ninety Years of <i>Northern</i>\n   Tides"],
    subtitle: ["Ebb &amp; Flow"],
    author: [
      { given: "Ada", family: "Reed", sequence: "first", affiliation: [] },
      { name: "The Shore Group" },
    ],
    issued: { "date-parts": [[2019, 4]] },
    ...fields,
  };
  return {
    headers,
    body: JSON.stringify({ status: "ok", "message-type": "work", "message-version": "1.0.0", message }),
  };
}

export function arxivFeed(entry: string): { body: string } {
  return {
    body: `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom"><title type="html">ArXiv Query: id_list=2101.00010</title>
<id>http://arxiv.org/api/query-id</id>${entry && `<entry>${entry}</entry>`}</feed>`,
  };
}

export function arxivPaper(comment = "12 pages"): Reply {
  return arxivFeed(`<id>http://arxiv.org/abs/2101.00010v2</id>
<updated>2022-03-01T00:00:00Z</updated><published>2021-01-04T00:00:00Z</published>
<title>Ninety Years of
  Northern Tides</title><summary>Water is withdrawn twice a day.</summary>
<author><name>Ada Reed</name></author><author><name>Bj&#246;rn Lund</name></author>
<arxiv:comment xmlns:arxiv="http://arxiv.org/schemas/atom">${comment}</arxiv:comment>`);
}
