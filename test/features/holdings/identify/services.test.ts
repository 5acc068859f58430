import { describe, expect, test } from "vitest";
import { Arxiv } from "../../../../src/base/external/look-ups/arxiv.ts";
import { Crossref } from "../../../../src/base/external/look-ups/crossref.ts";
import type { Timing } from "../../../../src/base/external/look-ups/service.ts";
import { arxivFeed, arxivPaper, catalogues, crossrefWork, type Reply } from "./catalogues.ts";

const DOI = "10.5555/tide.12";
const server = catalogues();

/** Both services, on a clock that moves only when they wait. */
function answering(
  replies: Reply[],
  timeoutMs = 30_000,
): { crossref: Crossref; arxiv: Arxiv; waits: number[] } {
  server.replies = replies;
  const waits: number[] = [];
  const timing: Timing = {
    now: () => waits.reduce((sum, ms) => sum + ms, Date.parse("2026-01-01T00:00:00Z")),
    wait: async (ms) => void waits.push(ms),
    timeoutMs,
  };
  return { crossref: new Crossref(server.env, timing), arxiv: new Arxiv(server.env, timing), waits };
}

describe("Crossref", () => {
  test("describes a work in plain text, and is sent only its DOI", async () => {
    expect(await answering([crossrefWork()]).crossref.find("10.5555/a#b?c")).toEqual({
      title: "Ninety Years of Northern Tides: Ebb & Flow",
      authors: ["Ada Reed", "The Shore Group"],
      csl: {
        type: "article-journal",
        title: "Ninety Years of Northern Tides: Ebb & Flow",
        author: [{ family: "Reed", given: "Ada" }, { literal: "The Shore Group" }],
        issued: { "date-parts": [[2019, 4]] },
        DOI: "10.5555/tide.12",
      },
      year: 2019,
      type: "journal-article",
      retracted: false,
    });
    expect(server.requests).toEqual(["/works/10.5555%2Fa%23b%3Fc"]);
  });

  test.each([
    [{ "updated-by": [{ type: "correction" }, { type: "retraction", source: "retraction-watch" }] }, true],
    [{ title: ["RETRACTED: Tides"] }, true],
    [{ "updated-by": [{ type: "correction" }], issued: { "date-parts": [[null]] } }, false],
    [{ "update-to": [{ type: "retraction", DOI: "10.5555/other.1" }] }, false],
  ])("with %j, retracted is %j", async (fields, retracted) => {
    expect(await answering([crossrefWork(fields)]).crossref.find(DOI)).toMatchObject({ retracted });
  });

  test.each<[Reply, string, number]>([
    [{ status: 404, body: "Resource not found." }, "unlisted", 1],
    [{ status: 403, body: "Blocked" }, "failed", 1],
    [{ body: "<html>Sign in to this network</html>" }, "failed", 1],
    [{ status: 503, body: "" }, "failed", 3],
    ["drop", "failed", 3],
  ])("%j is %s, after %i requests", async (reply, found, requests) => {
    expect(await answering([reply]).crossref.find(DOI)).toBe(found);
    expect(server.requests).toHaveLength(requests);
  });

  test("is asked five times a second", async () => {
    const { crossref, waits } = answering([crossrefWork()]);
    await Promise.all([DOI, DOI].map((doi) => crossref.find(doi)));
    expect(waits).toEqual([200]);
  });

  test("is not waited for when it falls silent", async () => {
    expect(await answering(["silence"], 20).crossref.find(DOI)).toBe("failed");
  });

  test.each(["7", "Thu, 01 Jan 2026 00:00:07 GMT"])("is given the Retry-After %j", async (after) => {
    const { crossref, waits } = answering([
      { status: 429, headers: { "retry-after": after }, body: "" },
      crossrefWork(),
    ]);
    expect(await crossref.find(DOI)).toMatchObject({ year: 2019 });
    expect(waits).toEqual([7000]);
  });

  test("is asked no faster than its headers allow", async () => {
    const { crossref, waits } = answering([
      crossrefWork({}, { "x-rate-limit-limit": "1", "x-rate-limit-interval": "2s" }),
    ]);
    await Promise.all([DOI, DOI, DOI].map((doi) => crossref.find(doi)));
    expect(waits).toEqual([2000, 2000]);
  });

  test.each<[Reply, number]>([
    [{ status: 429, headers: { "retry-after": "3600" }, body: "" }, 1],
    [{ status: 500, body: "" }, 9],
  ])("is left alone after %j", async (reply, requests) => {
    const { crossref } = answering([reply]);
    for (let file = 0; file < 6; file++) expect(await crossref.find(DOI)).toBe("failed");
    expect(server.requests).toHaveLength(requests);
  });
});

describe("arXiv", () => {
  test("describes a paper, and is asked once in three seconds, even after a refusal", async () => {
    const { arxiv, waits } = answering([{ body: "Rate exceeded." }, arxivPaper()]);
    expect(await arxiv.find("hep-th/9901001")).toMatchObject({
      title: "Ninety Years of Northern Tides",
      authors: ["Ada Reed", "Björn Lund"],
      year: 2021,
      retracted: false,
    });
    expect(server.requests).toEqual(Array(2).fill("/api/query?id_list=hep-th%2F9901001"));
    expect(waits).toEqual([3000]);
  });

  test.each([
    ["This paper has been withdrawn by the author", true],
    ["Withdrawn: Lemma 2 is false", true],
    ["Replaces an earlier, withdrawn note", false],
  ])("with the comment %j, retracted is %j", async (comment, retracted) => {
    expect(await answering([arxivPaper(comment)]).arxiv.find("2101.00010")).toMatchObject({ retracted });
  });

  const error = arxivFeed(
    "<id>http://arxiv.org/api/errors#incorrect_id_format_for_1</id><title>Error</title>",
  );
  test.each([arxivFeed(""), error, { ...error, status: 400 }])(
    "an empty feed or an error is no paper (%#)",
    async (reply) => {
      expect(await answering([reply]).arxiv.find("2101.00010")).toBe("unlisted");
    },
  );
});
