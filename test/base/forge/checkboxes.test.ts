import { expect, test } from "vitest";
import { checkboxesIn } from "../../../src/base/forge/checkboxes.ts";
import { bodyOf, outbound } from "../../../src/base/forge/outbound.ts";

test.each(["- [ ] a", "* [x] a", "1. [X] a", "> - [ ] a", "- a\n  - [x] b", "- [x]a", "-\n  [ ] a", "- [ ]"])(
  "%j makes no checkbox",
  (text) => expect(outbound(text, { secrets: [] })).toBe(text.replace("[", "&#91;")),
);

test("brackets that make no checkbox stay as they are", () => {
  const text = "a [x] b\n\n- c [ ] d\n\n```\n- [ ] e\n```";
  expect(outbound(text, { secrets: [] })).toBe(text);
});

test("only the items that a display names get a box, and each gets one", () => {
  const text = "- **Edge 1:** a\n- [ ] **Edge 2:** b\n- **Edge 3:** c\n- **Edge 1:** d";
  const body = bodyOf({ marker: "proposal:1", text, boxes: ["Edge 1"] }, []);
  expect(body.match(/\[.\]/g)).toEqual(["[x]"]);
  expect([...checkboxesIn(body)]).toEqual([["Edge 1", true]]);
});
