import type { Cli } from "../support/cli.ts";
import type { Frozen } from "./thaw.ts";

/** Each command, with the fields of its answer that are facts about the library. Ranking and wording may improve. */
const QUESTIONS: [args: string, fields: string][] = [
  ["replay", "calls matched"],
  ["map list", "edges seq subject operator object mechanism hash pointers inForce"],
  ["proposals", "proposals number kind branch"],
  ["findings --peek", "findings number kind about status"],
  ["usage --all", "total calls input cached output"],
  ["holdings", "total works id title year kind tags doi"],
  ["tags", "tags tag works"],
  ["table beds", "name columns rows id cells column status value"],
  ["statement tides", "draft name version sha256"],
  ["minutes 1", "sitting turn"],
  ["search nitrogen --in store", "hits name"],
  ["search marrows --in store", "hits name"],
  ["search shed --in transcript", "hits name"],
];

export async function answersOf(cli: Cli): Promise<Frozen["answers"]> {
  const answers: Frozen["answers"] = [];
  for (const [words, fields] of QUESTIONS) {
    const args = words.split(" ");
    answers.push({ args, answer: JSON.parse(JSON.stringify(await cli.json(...args), fields.split(" "))) });
  }
  const cited = /doc:[0-9a-f]{64}#\d+-\d+/.exec(JSON.stringify(cli.events("turn.recorded")));
  for (const args of ["turn:t1", String(cited)].map((pointer) => ["show", pointer]))
    answers.push({ args, answer: await cli.text(...args) });
  return answers;
}
