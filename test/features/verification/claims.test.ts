import { describe, expect, test } from "vitest";
import { sliceText } from "../../../src/base/core/span.ts";
import { claimsOf } from "../../../src/features/verification/roles/claims.ts";

describe("claims", () => {
  test("are the statements of a reply, byte for byte", () => {
    const reply =
      "Great question! 🍵\r\n\r\n## Tea facts\r\n\r\nTwo things matter:\r\n- Tea holds caffeine. [S1]\r\n- 绿茶含有咖啡因。\r\n\r\n```\r\nbrew green tea\r\n```\r\nWant more detail?";
    const claims = claimsOf(reply);
    expect(claims.map(({ text }) => text)).toEqual(["Tea holds caffeine. [S1]", "绿茶含有咖啡因。"]);
    for (const claim of claims) expect(sliceText(Buffer.from(reply), claim)).toBe(claim.text);
  });

  test.each([
    "Hello there, Ada!",
    "**Main findings**",
    "Let me know if you want the full table.",
    "I can search for green tea next.",
    "The holdings do not mention green tea.",
    "Nothing in the holdings bears on green tea.",
    "I couldn’t find any trial of green tea.",
    "馆藏中没有关于绿茶的资料。",
    "",
  ])("%j is not one", (text) => {
    expect(claimsOf(text)).toEqual([]);
  });

  test.each([
    "caffeine delays sleep",
    "Tea does not contain alcohol.",
    "Thanks to its caffeine, tea delays sleep.",
    "The trial found no effect on sleep.",
    "“Tea delays sleep.” [S2]",
  ])("%j is one", (text) => {
    expect(claimsOf(text)).toMatchObject([{ text }]);
  });

  test("a table's rows are claims, and its header is not", () => {
    expect(claimsOf("| drink | caffeine |\n|---|---|\n| tea | 40 mg |")).toMatchObject([
      { text: "tea | 40 mg" },
    ]);
  });
});
