import { z } from "zod";
import type { Renderer } from "../../../kernel/map/renderers/renderer.ts";
import { builtIn } from "./built-in.ts";
import type { Failure, Golden, Pair } from "./golden.ts";
import type { Implementation } from "./protocol.ts";

const SHOWN_CHARACTERS = 300;
const Failed = z.object({ error: z.string() });

export interface Conformance {
  ok: boolean;
  passed: number;
  failures: Failure[];
}

export function conform(renderer: Renderer, golden: Golden): Promise<Conformance> {
  return examine(builtIn(renderer), golden);
}

export async function examine(implementation: Implementation, golden: Golden): Promise<Conformance> {
  const { renderer } = implementation;
  if (golden.faults.length > 0) return { ok: false, passed: 0, failures: golden.faults };
  const pairs = pairsFor(renderer, golden);
  if (!pairs) {
    const message =
      "No golden pair gives a rendering in this format. Add some to tests/golden/renderings.json.";
    return { ok: false, passed: 0, failures: [{ pair: renderer, message }] };
  }
  // A copy, so that a renderer which alters its input cannot alter what is expected.
  const answers = await implementation.answer(pairs.map(({ request }) => structuredClone(request)));
  const failures = pairs.flatMap(({ name, request, expected }, place): Failure[] => {
    const answer = answers[place];
    const message =
      Failed.safeParse(answer).data?.error.slice(0, SHOWN_CHARACTERS) ?? difference(expected, answer, []);
    return message === null ? [] : [{ pair: `${name} (${request.task})`, message }];
  });
  return { ok: failures.length === 0, passed: pairs.length - failures.length, failures };
}

/** Whether the library's own pairs know nothing of this format, so that those shipped with Carrel are used. */
export function isNewerThan(golden: Golden, renderer: string): boolean {
  return !renders(golden.pairs, renderer) && renders(golden.shipped, renderer);
}

function renders(pairs: Pair[], renderer: string): boolean {
  return pairs.some((pair) => pair.renderer === renderer && pair.request.task === "render");
}

/** Each distinct pair once: several formats render the same edge, and its hash is the same in all. */
function pairsFor(renderer: string, golden: Golden): Pair[] | null {
  const all = isNewerThan(golden, renderer) ? [...golden.pairs, ...golden.shipped] : golden.pairs;
  const distinct = new Map<string, Pair>();
  for (const pair of all.filter((one) => (one.renderer ?? renderer) === renderer)) {
    const key = JSON.stringify([pair.request, pair.expected]);
    if (!distinct.has(key)) distinct.set(key, pair);
  }
  return renders(all, renderer) ? [...distinct.values()] : null;
}

/** The first place where they differ. Strings are compared exactly, and the order of keys does not count. */
function difference(expected: unknown, got: unknown, where: string[]): string | null {
  if (isComposite(expected) && isComposite(got) && Array.isArray(expected) === Array.isArray(got)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(got)])) {
      const found = difference(expected[key], got[key], [...where, key]);
      if (found) return found;
    }
    return null;
  }
  if (expected === got) return null;
  const shown = (value: unknown): string => JSON.stringify(value)?.slice(0, SHOWN_CHARACTERS) ?? "nothing";
  return `Expected ${shown(expected)}${where.length > 0 ? ` as ${where.join(".")}` : ""}, and got ${shown(got)}.`;
}

function isComposite(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
