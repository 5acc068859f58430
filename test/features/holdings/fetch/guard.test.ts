import { describe, expect, test } from "vitest";
import type { Network } from "../../../../src/base/core/machine.ts";
import { type Download, download, isPublic } from "../../../../src/base/external/downloads/download.ts";
import { OpenAlex } from "../../../../src/base/external/look-ups/openalex.ts";
import { Unpaywall } from "../../../../src/base/external/look-ups/unpaywall.ts";
import { json, openAlexWork, PUBLIC, redirect, useWeb } from "./web.ts";

const web = useWeb();
const TERMS = { mostBytes: 1000, timeMs: 5000 };

function get(address: string, terms: object = {}): Promise<Download> {
  return download(address, { network: web.network, ...TERMS, ...terms });
}

/** It connects to nothing, and notes what it would have connected to. */
function unplugged(addresses: string[]): Network & { dialled: string[][] } {
  const dialled: string[][] = [];
  return {
    dialled,
    resolve: async () => addresses,
    async get(_, chosen) {
      dialled.push(chosen);
      throw new Error("unplugged");
    },
  };
}

describe("the address guard", () => {
  const PRIVATE =
    `0.0.0.0 127.0.0.1 10.1.2.3 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 192.0.0.8 224.0.0.1
    240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::10.0.0.1
    64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1 nonsense`.split(/\s+/);

  test("a name that resolves to no public address is never connected to", async () => {
    for (const address of PRIVATE) {
      const network = unplugged([address]);
      expect(await get("https://site.test/", { network }), address).toEqual({
        problem: "is a private or local address, which Carrel refuses",
      });
      expect(network.dialled).toEqual([]);
    }
    expect([PUBLIC, "172.32.0.1", "2a00::1"].filter(isPublic)).toHaveLength(3);
  });

  test("nor is an address in any spelling, another scheme, or one with a password", async () => {
    const network = unplugged([PUBLIC]);
    const hosts = [
      "127.1",
      "2130706433",
      "0x7f.0.0.1",
      "0177.0.0.1",
      "[::1]",
      "[::ffff:10.0.0.1]",
      "a:b@site.test",
    ];
    for (const address of [
      ...hosts.map((host) => `http://${host}/`),
      "file:///a.pdf",
      "ftp://site.test/a",
      "?",
    ])
      expect(await get(address, { network }), address).toEqual({ problem: expect.stringMatching(/^is /) });
    expect(network.dialled).toEqual([]);
  });

  test("only the addresses that passed are handed on", async () => {
    const network = unplugged(["10.0.0.1", PUBLIC]);
    await get("https://site.test/", { network });
    expect(network.dialled).toEqual([[PUBLIC]]);
  });

  test("each redirect is checked, and a mirror's trust does not pass on", async () => {
    const mirror = `http://127.0.0.1:${web.port}`;
    for (const to of ["http://intranet.test/a", "file:///a.pdf", "https://a:b@two.test/"]) {
      web.pages = { "one.test/a": redirect("//two.test/b"), "two.test/b": redirect(to), "/m": redirect(to) };
      expect(await get("https://one.test/a")).toEqual({ problem: expect.stringMatching(/^leads to/) });
      expect(await get(`${mirror}/m`, { mirror })).toEqual({ problem: expect.stringMatching(/^leads to/) });
    }
    expect(new Set(web.requests.map(({ url }) => url))).toEqual(new Set(["one.test/a", "two.test/b", "/m"]));
  });
});

describe("a download", () => {
  test("goes to the given address under the site's name, and carries no cookie or referrer on", async () => {
    web.pages = { "one.test/a": redirect("https://two.test/b"), "two.test/b": { body: "text" } };
    expect(await get("https://one.test/a")).toEqual({
      url: new URL("https://two.test/b"),
      bytes: Buffer.from("text"),
    });
    const sent = Object.keys(web.requests[1]?.headers ?? {}).sort();
    expect(sent).toEqual(["accept", "accept-encoding", "connection", "host", "user-agent"]);
  });

  test("is capped in size, time and redirects, and half a file is no file", async () => {
    web.pages = {
      "a.test/stated": (response) => response.writeHead(200, { "content-length": "5000" }).write("x"),
      "a.test/unstated": (response) => response.write("x".repeat(1001)),
      "a.test/slow": (response) => response.write("x"),
      "a.test/cut": (response) =>
        response.writeHead(200, { "content-length": "9" }).write("x", () => response.destroy()),
      "a.test/loop": redirect("/loop"),
    };
    const problem = async (path: string, terms?: object): Promise<string> =>
      JSON.stringify(await get(`https://a.test/${path}`, terms));
    expect(await problem("stated")).toContain("more than the limit");
    expect(await problem("unstated")).toContain("more than the limit");
    expect(await problem("slow", { timeMs: 30 })).toContain("took more than 0.03 seconds");
    const stuck = { ...web.network, resolve: () => new Promise(() => {}) };
    expect(await problem("slow", { timeMs: 5, network: stuck })).toContain("took more than");
    expect(await problem("cut")).toContain("could not be read");
    expect(await problem("loop")).toContain("redirects more than 8 times");
  });
});

describe("a service", () => {
  const waits: number[] = [];
  const timing = { now: () => 0, wait: async (ms: number) => void waits.push(ms), timeoutMs: 5000 };
  const openAlex = (env = {}): OpenAlex =>
    new OpenAlex({ ...web.env, ...env }, (literal) => ({ literal }), timing);

  test("may redirect to itself, and nowhere else", async () => {
    web.pages = {
      "/openalex/works/W1": { status: 301, headers: { location: "/openalex/works/W42" } },
      "/openalex/works/W2": redirect(`http://localhost:${web.port}/openalex/works/W42`),
      "/openalex/works/W42": json(openAlexWork(null, "Tides")),
    };
    expect(await openAlex().find("openalex", "W1")).toMatchObject({
      record: { title: "Tides", page: "1-2" },
      copies: [],
    });
    expect(await openAlex().find("openalex", "W2")).toBe("failed");
    expect(web.requests).toHaveLength(3);
  });

  test("OpenAlex is asked again more slowly after a 403, and not when the day's allowance is spent", async () => {
    web.pages = {
      "/openalex/works/W1": { status: 403 },
      "/openalex/works": { status: 429, headers: { "retry-after": "40000" } },
    };
    waits.length = 0;
    expect(await openAlex().find("openalex", "W1")).toBe("failed");
    expect(await openAlex({ OPENALEX_API_KEY: "k" }).search("why tides?", 10)).toBe("failed");
    expect(waits).toEqual([1000, 2000]);
    expect(web.requests.slice(3).map(({ url }) => url)).toEqual([
      expect.stringMatching(/search=why tides &.*&api_key=k$/),
    ]);
  });

  test("Unpaywall's refusal of an e-mail address is told from its not knowing a DOI", async () => {
    web.pages = { "/unpaywall/v2/10.5555/a": json({ error: true }, 422) };
    const unpaywall = new Unpaywall(web.env, timing);
    expect(await unpaywall.copiesOf("10.5555/a", "ada@shore.test")).toBe("refused");
    expect(await unpaywall.copiesOf("10.5555/b", "ada@shore.test")).toEqual([]);
  });
});
