import { beforeAll, describe, expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import { drafts, stageFor } from "../../support/stage.ts";

/** Each pair of proposals shares a new node, which the two spell and shelve differently. */
const PROPOSALS = [
  { shelf: "farming and gardening", edges: ["Mulch|related|咖啡", "Mulch|correlates|aux"] },
  { shelf: "botany", edges: ["mulch|related|frost", "mulch|subset|soil cover"] },
  { shelf: null, edges: ["Frost|related|咖啡", "AUX|related|mulch film"] },
];

function orders<Item>(items: Item[]): Item[][] {
  if (items.length < 2) return [items];
  return items.flatMap((first, place) => orders(items.toSpliced(place, 1)).map((rest) => [first, ...rest]));
}

describe("open proposals that share new nodes", () => {
  const stage = stageFor({});
  const numbers: string[] = [];
  let waiting: Cli;
  const mapOf = (cli: Cli): string => cli.git("ls-tree", "-r", "HEAD", "map", "registry");

  beforeAll(async () => {
    waiting = stage.open({ performer: () => ({ text: "Noted." }) });
    for (const { shelf, edges } of PROPOSALS) {
      const shelved = drafts(...edges).map((edge) => ({
        ...(edge as object),
        subjectShelf: shelf,
        objectShelf: shelf,
      }));
      stage.players.scribe = () => ({ json: { edges: shelved } });
      numbers.push(String((await waiting.say("Here is what I think.")).proposal));
    }
  });

  test("merge to the same files in every order with git alone, and with `carrel merge`", async () => {
    const byCarrel = waiting.copy();
    for (const number of numbers.toReversed()) await byCarrel.json("merge", number);
    expect(await byCarrel.map()).toHaveLength(6);
    const files = mapOf(byCarrel);
    expect(files.match(/registry\//g)).toHaveLength(6);

    for (const order of orders(numbers)) {
      waiting.git("checkout", "--detach", "main");
      for (const number of order) waiting.git("merge", "--no-edit", `proposal/${number}`);
      expect(mapOf(waiting)).toBe(files);
    }
  });
});
