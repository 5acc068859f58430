import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import { crowd } from "../crowd.ts";
import { Lane } from "../lanes.ts";
import type { Played } from "../play.ts";
import { FAILURES, oneTurn, type Schedule, sweepOf } from "../schedule.ts";
import { scheduleOf } from "../seeds.ts";
import { KINDS } from "../story.ts";

/** Between them they have every kind. After a change to `seeds.ts`, choose again from what `--stories` prints. */
const USUAL_SEEDS = [
  2, 3, 6, 20, 25, 30, 31, 33, 35, 36, 52, 66, 80, 89, 112, 128, 209, 245, 322, 1682, 1882,
];
const CROWD = { processes: 8, turns: 25 };
const PARTS = ["sweep", "seeds", "crowd"];

interface Options {
  schedules?: number;
  from: number;
  seeds?: number[];
  seed?: number;
  fault?: Schedule;
  only?: string;
  jobs: number;
  stories?: true;
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

function faultNamed(text: string): Schedule {
  const [, name, write = ""] = /^(.*)@(.*)$/.exec(text) ?? [];
  const failure = FAILURES.find((known) => known === name);
  if (!failure) throw new InvalidArgumentError(`Give FAILURE@WRITE, with one of ${FAILURES.join(", ")}.`);
  return oneTurn(`--fault ${text}`, [{ write: wholeNumber(write), failure }]);
}

function partNamed(text: string): string {
  if (!PARTS.includes(text)) throw new InvalidArgumentError(`Give one of ${PARTS.join(", ")}.`);
  return text;
}

function fail(heading: string, lines: string[]): void {
  console.log([`\nFAILED: ${heading}`, ...lines.map((line) => `  ${line}`), ""].join("\n"));
  process.exitCode = 1;
}

function judge(schedule: Schedule, { breaches, story }: Played): void {
  if (breaches.length === 0) return;
  fail(`npm run simulate -- ${schedule.name}`, [...breaches, "", ...story]);
}

async function playAlone(schedule: Schedule): Promise<Played> {
  const played = await (lanes[0] as Lane).play(schedule);
  if (played.breaches.length === 0) console.log([...played.story, "All holds.\n"].join("\n"));
  judge(schedule, played);
  return played;
}

/** Goes on after a failure, and returns the tally. `mustStrike`: a schedule whose fault never came about fails. */
async function playAll(
  title: string,
  schedules: Schedule[],
  mustStrike: boolean,
): Promise<Map<string, number>> {
  const waiting = schedules.values();
  const began = Date.now();
  const tally = new Map(KINDS.map((kind) => [kind, 0]));
  const failed: string[] = [];
  let done = 0;
  const work = async (lane: Lane): Promise<void> => {
    for (const schedule of waiting) {
      const played = await lane.play(schedule);
      const struck = Object.entries(played.tally);
      if (mustStrike && !struck.some(([kind]) => kind.startsWith("write")))
        played.breaches.push("The fault never struck.");
      for (const [kind, times] of struck) tally.set(kind, (tally.get(kind) ?? 0) + times);
      if (stories)
        console.log(
          [`\n${schedule.name} has ${Object.keys(played.tally).join("; ")}`, ...played.story].join("\n"),
        );
      judge(schedule, played);
      if (played.breaches.length > 0) failed.push(schedule.name);
      if (++done % 10 === 0 || done === schedules.length)
        console.log(
          `${title}: ${done} of ${schedules.length} schedules, ${failed.length} failed, ${secondsSince(began)}`,
        );
    }
  };
  await Promise.all(lanes.map(work));
  if (failed.length > 0) console.log(`Failed: ${failed.join(", ")}`);
  return tally;
}

/** The usual seeds must between them bring about every kind, or they have stopped showing what they were chosen for. */
async function playSeeds(): Promise<void> {
  const given = schedules ? Array.from({ length: schedules }, (_, index) => from + index) : seeds;
  const tally = await playAll("Seeds", (given ?? USUAL_SEEDS).map(scheduleOf), false);
  console.log("\nHow often each kind came about:");
  for (const [kind, times] of tally) console.log(`${String(times).padStart(8)}  ${kind}`);
  const missed = KINDS.filter(
    (kind) => !tally.get(kind) && (process.platform === "linux" || !/^full/.test(kind)),
  );
  if (!given && missed.length > 0)
    fail("npm run simulate -- --only seeds", [`Never came about: ${missed.join("; ")}.`]);
}

async function playCrowd(): Promise<void> {
  const { processes, turns } = CROWD;
  const began = Date.now();
  const breaches = await crowd(processes, turns);
  if (breaches.length > 0) fail("npm run simulate -- --only crowd", breaches);
  else
    console.log(
      `Crowd: ${processes} processes, ${processes * turns} turns, none lost, ${secondsSince(began)}`,
    );
}

function secondsSince(ms: number): string {
  return `${Math.round((Date.now() - ms) / 1000)} s`;
}

const { schedules, from, seeds, seed, fault, only, jobs, stories } = new Command("npm run simulate --")
  .option("--schedules <count>", "how many random schedules to play, in place of the usual few", wholeNumber)
  .option("--from <seed>", "the seed of the first of them", wholeNumber, 1)
  .option("--seeds <list>", "or these, such as 3,15", (text) => text.split(",").map(wholeNumber))
  .option("--only <part>", PARTS.join(", "), partNamed)
  .option("--jobs <count>", "how many to play side by side", wholeNumber, Math.min(availableParallelism(), 4))
  .option("--stories", "tell the story of each")
  .option("--seed <seed>", "play one random schedule, and tell its story", wholeNumber)
  .option("--fault <failure@write>", "play one schedule of the sweep, and tell its story", faultNamed)
  .parse()
  .opts<Options>();

const lanes = Array.from({ length: jobs }, () => new Lane());
const single = seed ? scheduleOf(seed) : fault;
const parts = single ? [] : PARTS.filter((part) => part === (only ?? part));
if (single) await playAlone(single);
if (parts.includes("sweep")) {
  const { writes } = await playAlone(oneTurn("--only sweep", []));
  await playAll("Sweep", sweepOf(writes), true);
}
if (parts.includes("seeds")) await playSeeds();
await Promise.all(lanes.map((lane) => lane.close()));
if (parts.includes("crowd")) await playCrowd();
