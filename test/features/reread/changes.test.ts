import { expect, test } from "vitest";
import { changesBetween } from "../../../src/features/reread/changes.ts";

const copy = (version: number, body: string): string => `---\nextractor: pdf/v${version}\n---\n\n${body}\n`;

test.each([
  ["Each got 50 g of it.", "Each got 50 μg of it.", true],
  ["It was kept at 20 C all year.", "It was kept at −20 °C all year.", true],
  ["We plated 106 cells.", "We plated 10⁶ cells.", true],
  ["It held for p 0.05 in all.", "It held for p < 0.05 in all.", true],
  ["1. No vessel may enter.", "14. No vessel may enter.", true],
  ["looding reached 3 farms that year.", "Flooding reached 3 farms that year.", false],
])("%s is paired with its new reading", (was, now, numbers) => {
  const changes = changesBetween(copy(1, `Same here.\n\n${was}`), copy(2, `Same here.\n\n${now}`));
  expect(changes).toEqual([{ was, now, numbers }]);
});

test("numbers come first, and a line break or a page mark is no change", () => {
  const old = copy(1, "<!-- page 1 -->\n\nA running head\n\nThe tide\nturned. We took 123 kg of peat.");
  const fresh = copy(2, "<!-- page 419 -->\n\nThe tide turned. We took 12±3 kg of peat. Otters came back.");
  expect(changesBetween(old, fresh)).toEqual([
    { was: "We took 123 kg of peat.", now: "We took 12±3 kg of peat.", numbers: true },
    { was: "A running head", now: "", numbers: false },
    { was: "", now: "Otters came back.", numbers: false },
  ]);
});

test("a line that has become a table's row is paired with that row, and none of its numbers has changed", () => {
  const rows = ["Depth Mean 2.36 2.45", "SD 2.36 2.18", "SD 2.63 2.91"];
  const ruled = rows.map((row) => `| ${row.replaceAll(" ", " | ")} |`);
  const old = copy(1, ["Mean depth", "SD 2.36", ...rows].join("\n\n"));
  const changes = changesBetween(old, copy(2, ["| | A | B |\n| --- | --- | --- |", ...ruled].join("\n")));
  expect(
    changes
      .filter(({ was, now }) => was && now)
      .map(({ was, now, numbers }) => [was, now.match(/[\w.]+/g)?.join(" "), numbers]),
  ).toEqual(rows.map((row) => [row, row, false]));
});
