import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Forge } from "../../../src/base/forge/forge.ts";
import type { Library } from "../../../src/kernel/library/library.ts";
import { openSole } from "../../../src/kernel/proposals/duplicates.ts";

const SHOWN = { title: "Add a note", display: { marker: "proposal:2", text: "A note." } };
const library = { append: async () => {} } as unknown as Library;

/** Like Gitea, it takes every pull request that arrives while another is being made. */
function gitea(pulls: { number: number; open: boolean }[]): Forge {
  return {
    address: { kind: "gitea" },
    async createPull() {
      await tick();
      pulls.unshift({ number: pulls.length + 1, open: true });
      return pulls[0];
    },
    pullsFrom: async () => pulls,
    editPull: async (number: number, change: object) =>
      Object.assign(pulls.find((pull) => pull.number === number) ?? {}, change),
    createComment: async () => {},
  } as unknown as Forge;
}

test("runs of one server that give up waiting together open one pull request", async () => {
  const pulls: { number: number; open: boolean }[] = [];
  const opened = await Promise.all([1, 2, 3].map(() => openSole(library, gitea(pulls), "proposal/2", SHOWN)));
  expect(pulls).toEqual([{ number: 1, open: true }]);
  expect(opened).toEqual([pulls[0], pulls[0], pulls[0]]);
});

test("one that another server opened at the same moment is closed without waiting for an event", async () => {
  const pulls = [{ number: 1, open: true }];
  expect(await openSole(library, gitea(pulls), "proposal/2", SHOWN)).toMatchObject({ number: 2 });
  expect(pulls).toEqual([
    { number: 2, open: true },
    { number: 1, open: false },
  ]);
});
