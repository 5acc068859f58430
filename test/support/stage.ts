import { afterAll, afterEach, beforeAll, expect } from "vitest";
import type { ProviderName } from "../../src/base/providers/provider.ts";
import { isClaim } from "../../src/features/verification/roles/claims.ts";
import { Cli, type Files } from "./cli.ts";
import { type Call, type ModelServer, type Reply, type Script, startModelServer } from "./model-server.ts";

export type Role = "performer" | "librarian" | "verifier" | "edge-verifier" | "scribe" | "auditor";
export type Players = Partial<Record<Role, Script>>;

export const FACT = "Mulch keeps soil moist because it slows evaporation";
export const QUESTION = "What does mulch do to soil?";
export const NOTES: Files = {
  "mulch.md": `# Mulch in dry summers\n\n${FACT}. Straw is the cheapest kind.\n`,
  "clover.md": "# Clover as a cover crop\n\nClover fixes nitrogen through bacteria in its roots.\n",
};

export function roleOf(call: Call): Role {
  if (call.schema === null) return "performer";
  const fields = Object.keys(call.schema.properties ?? {});
  if (fields.includes("report")) return "librarian";
  if (fields.includes("wrong")) return "auditor";
  if (fields.includes("edges")) return "scribe";
  return material(call).startsWith("# Edge 1") ? "edge-verifier" : "verifier";
}

/** The last message of a call, which is all that a watcher is given besides its prompt. */
export function material(call: Call | undefined): string {
  return call?.messages.at(-1)?.text ?? "";
}

/** The numbers of the sentences that hold some words. */
export function numbersOf(call: Call, words: string): number[] {
  const numbered = [...material(call).matchAll(/^\{(\d+)\} (.*)$/gm)];
  return numbered.flatMap(([, number, text]) => (text?.includes(words) ? [Number(number)] : []));
}

/** What the verifier is asked to rule on. */
export function statementsIn(call: Call | undefined): string[] {
  return [...material(call).matchAll(/^Statement \d+: (.*)$/gm)].map(([, text = ""]) => text);
}

/** A performer that consults the holdings once, and then says this. */
export function consulting(question: string, text: string): (call: Call) => Reply {
  return ({ messages }) =>
    messages.at(-1)?.role === "tool" ? { text } : { tool: { name: "consult_research", input: { question } } };
}

/** Edges written as `subject|operator|object|mechanism`, each resting on the first sentence shown. */
export function drafts(...edges: string[]): unknown[] {
  return edges.map((edge) => {
    const [subject, operator, object, mechanism = null] = edge.split("|");
    return { evidence: [1], subject, operator, object, mechanism };
  });
}

export function scribing(...edges: string[]): () => Reply {
  return () => ({ json: { edges: drafts(...edges) } });
}

/** By default only the claims that state `FACT` are supported, and no edge is drawn. */
export const USUAL: Required<Players> = {
  performer: consulting("mulch soil", `${FACT} [S1].`),
  librarian: (call) => ({ json: { evidence: numbersOf(call, FACT), report: "Mulch holds water." } }),
  verifier: (call) => {
    const rulings = statementsIn(call).map((text, at) => ({
      statement: at + 1,
      kind: isClaim(text) ? "claim" : "none",
      ...(text.includes(FACT)
        ? { evidence: numbersOf(call, FACT), grounds: "", verdict: "supported" }
        : { evidence: [], grounds: "No passage says so.", verdict: "unsupported" }),
    }));
    return { json: { rulings } };
  },
  "edge-verifier": (call) => {
    const rulings = [...material(call).matchAll(/^# Edge (\d+):/gm)].map(([, edge]) => ({
      edge: Number(edge),
      evidence: numbersOf(call, ""),
      grounds: "The text states it.",
      verdict: "supported",
    }));
    return { json: { rulings } };
  },
  scribe: scribing(),
  auditor: () => ({ json: { wrong: [], missed: [] } }),
};

export interface Stage {
  /** Who departs from the usual script. A test may change it between turns. */
  players: Players;
  /** A copy of the library, whose models are played by `players`. It forgets earlier calls. */
  open(players?: Players, provider?: ProviderName): Cli;
  calls(role?: Role): Call[];
  env(provider: ProviderName): Record<string, string>;
}

/** One library and one model server for a file of tests. A request that a real service would refuse fails the test. */
export function stageFor(notes: Files = NOTES): Stage {
  let library: Cli;
  let server: ModelServer;
  const stage: Stage = {
    players: {},
    open(players = {}, provider = "anthropic") {
      stage.players = players;
      server.calls.length = 0;
      return library.fork(server.env(provider));
    },
    env: (provider) => server.env(provider),
    calls: (role) => server.calls.filter((call) => role === undefined || roleOf(call) === role),
  };
  beforeAll(async () => {
    library = await Cli.holding(notes);
    server = await startModelServer((call) => ({ ...USUAL, ...stage.players })[roleOf(call)](call));
  });
  afterEach(() => {
    expect(server.rejections.splice(0).filter((why) => !why.startsWith("Incorrect API key"))).toEqual([]);
  });
  afterAll(() => server.close());
  return stage;
}
