import { expect, test } from "vitest";
import { typeset } from "../../../src/base/core/maths/typeset.ts";

test("typesetting that would take long is cut short, and what was done is kept", () => {
  const slow = Array.from({ length: 5000 }, (_, n) => `$${n}${"+\\frac ab".repeat(500)}$`);
  const done = typeset(["$x^2$", ...slow]);
  expect(done.get("$x^2$")).toContain("<msup>");
  expect(done.size).toBeLessThan(slow.length);
  expect(typeset(["$y^2$"]).size).toBe(1);
});
