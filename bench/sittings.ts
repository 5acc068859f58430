import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { say } from "../src/features/conversation/say.ts";
import { init } from "../src/features/holdings/init.ts";
import { runtimeOn } from "../src/features.ts";
import { openLibrary } from "../src/kernel/library/locate.ts";
import { sessionIn } from "../src/kernel/operations/session.ts";
import { type Call, type Reply, startModelServer } from "../test/support/model-server.ts";

const { values } = parseArgs({ strict: false, options: { rounds: { type: "string", default: "5" } } });
const ROUNDS = Number(values.rounds);
const NEEDED = 1.3;
/** Far quicker than a real model, so that Carrel's own time weighs more here than it will in use. */
const LENS_MS: Record<string, number> = {
  stability: 2000,
  simplicity: 2500,
  sceptic: 3000,
  theory: 3500,
  user: 4000,
};
const SYNTHESIS_MS = 3000;
const LENSES = Object.keys(LENS_MS);

async function script({ system }: Call): Promise<Reply> {
  const seat = /^# Your seat: (.+)$/m.exec(system)?.[1];
  // The watchers come after the result, and are not timed.
  if (!seat) return { refuse: true };
  await sleep(LENS_MS[seat] ?? SYNTHESIS_MS);
  if (seat in LENS_MS)
    return { json: { note: "A view is taken. ".repeat(80), recommendations: ["Read.", "Wait."] } };
  const acknowledgements = LENSES.map((lens) => ({ lens, brought: "A view." }));
  const rest = { agreements: [], differences: [], converged: true, about_the_question: "" };
  return {
    json: { acknowledgements, ...rest, answer: "Go on.", would_settle: "A trial.", ending: ["What next?"] },
  };
}

const folder = mkdtempSync(join(tmpdir(), "carrel-bench-"));
const server = await startModelServer(script);
try {
  const machine = {
    env: { ...server.env("anthropic"), CARREL_HOME: join(folder, "home") },
    now: () => new Date(),
  };
  await init(join(folder, "library"), runtimeOn(machine), { sample: true });
  const library = await openLibrary(join(folder, "library"), runtimeOn(machine));
  const session = await sessionIn(library);
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await say(session, { text: `/council lenses=${LENSES} Does caffeine delay sleep?` }, (_, reply) => {
      if (reply.kind === "reply") times.push(performance.now() - start);
    });
  }
  await library.close();
  assert.equal(times.length, ROUNDS);

  const median = times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)] ?? 0;
  const ideal = Math.max(...Object.values(LENS_MS)) + SYNTHESIS_MS;
  const oneByOne = Object.values(LENS_MS).reduce((sum, ms) => sum + ms, SYNTHESIS_MS);
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
  console.log(
    "| seats one after another | slowest seat plus synthesis | Carrel | ratio | needed |\n|--:|--:|--:|--:|--:|",
  );
  console.log(
    `| ${[oneByOne, ideal, median].map(seconds).join(" | ")} | ${(median / ideal).toFixed(2)} | ${NEEDED} at most |`,
  );
  if (median / ideal > NEEDED) process.exitCode = 1;
} finally {
  await server.close();
  rmSync(folder, { recursive: true, force: true });
}
