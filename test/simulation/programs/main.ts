import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import { crowd } from "../crowd.ts";
import { Ground } from "../ground.ts";
import { type Played, play } from "../play.ts";
import { FAILURES, oneTurn, type Schedule, scheduleOf, sweepOf } from "../schedule.ts";

const QUICK_SEEDS = 6;
const CROWD = { processes: 8, turns: 25 };
const PARTS = ["sweep", "seeds", "crowd"];
/** Most of the work is git's, in processes of its own, so schedules that are played side by side use every core. */
const LANES = Math.min(availableParallelism(), 4);

interface Options {
  schedules: number;
  from: number;
  seed?: number;
  fault?: Schedule;
  only?: string;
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
  fail(`npm run simulate -- ${schedule.name}`, [
    ...breaches,
    "",
    ...story,
    "",
    JSON.stringify(schedule.steps),
  ]);
}

async function onGround<T>(work: (ground: Ground) => Promise<T>): Promise<T> {
  const ground = await Ground.open();
  return work(ground).finally(() => ground.close());
}

async function playAlone(schedule: Schedule): Promise<Played> {
  const played = await onGround((ground) => play(ground, schedule));
  if (played.breaches.length === 0) console.log([...played.story, "All holds.\n"].join("\n"));
  judge(schedule, played);
  return played;
}

/** `mustStrike`: a schedule whose fault never came about has shown nothing, and fails. */
async function playAll(title: string, schedules: Schedule[], mustStrike: boolean): Promise<void> {
  const waiting = schedules.values();
  const began = Date.now();
  let [done, failed] = [0, 0];
  const lane = async (ground: Ground): Promise<void> => {
    for (const schedule of waiting) {
      const played = await play(ground, schedule);
      if (mustStrike && played.struck === 0) played.breaches.push("The fault never struck.");
      judge(schedule, played);
      if (played.breaches.length > 0) failed++;
      if (++done % 10 === 0 || done === schedules.length)
        console.log(
          `${title}: ${done} of ${schedules.length} schedules, ${failed} failed, ${secondsSince(began)}`,
        );
    }
  };
  await Promise.all(Array.from({ length: LANES }, () => onGround(lane)));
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

const { schedules, from, seed, fault, only } = new Command("npm run simulate --")
  .option("--schedules <count>", "how many random schedules to play", wholeNumber, QUICK_SEEDS)
  .option("--from <seed>", "the seed of the first of them", wholeNumber, 1)
  .option("--only <part>", PARTS.join(", "), partNamed)
  .option("--seed <seed>", "play one random schedule, and tell its story", wholeNumber)
  .option("--fault <failure@write>", "play one schedule of the sweep, and tell its story", faultNamed)
  .parse()
  .opts<Options>();

const single = seed ? scheduleOf(seed) : fault;
const parts = single ? [] : PARTS.filter((part) => part === (only ?? part));
if (single) await playAlone(single);
if (parts.includes("sweep")) {
  const { writes } = await playAlone(oneTurn("--only sweep", []));
  await playAll("Sweep", sweepOf(writes), true);
}
if (parts.includes("seeds")) {
  const random = Array.from({ length: schedules }, (_, index) => scheduleOf(from + index));
  await playAll("Seeds", random, false);
}
if (parts.includes("crowd")) await playCrowd();
