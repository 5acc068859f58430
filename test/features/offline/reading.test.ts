import { describe, expect, test } from "vitest";
import { sentencesOf } from "../../../src/base/core/sentences.ts";
import { withScriptEll } from "../../../src/features/holdings/extract/pdf/glyphs.ts";
import { isStatement, smallTalkReply } from "../../../src/features/offline/small-talk.ts";
import { divisionsOf } from "../../../src/kernel/search/divisions.ts";
import { passagesOf } from "../../../src/kernel/search/passages.ts";
import { termsOf } from "../../../src/kernel/search/terms.ts";

describe("a work", () => {
  test("is divided by its headings, whatever its title says", () => {
    const headings = [
      "Abstract",
      "1 Introduction",
      "2 Methods",
      "2.1 Plots",
      "3 Results",
      "4 Conclusions",
      "Funding",
    ];
    const text = ["# New methods for growing tea", ...headings.map((heading) => `## ${heading}`)]
      .map((heading) => `${heading}\n\nSome words stand here.\n\n`)
      .join("");
    expect(divisionsOf(passagesOf(text)).join(" ")).toBe(
      "body abstract body methods methods results conclusion apparatus",
    );
  });
});

describe("a message", () => {
  test("of thanks is answered in kind, unless it also asks something", () => {
    expect(smallTalkReply("thanks, that's great")).toBe("You are welcome.");
    expect(smallTalkReply("Thanks. What is theanine?")).toBeNull();
  });

  test("is a statement when it neither asks nor is a few words to search for", () => {
    const messages = ["My bushes died in the frost.", "Explain frost damage.", "frost damage"];
    expect(messages.map(isStatement)).toEqual([true, false, false]);
  });
});

describe("the marks of print", () => {
  test("a note's number hides neither a word nor the end of a sentence", () => {
    expect(termsOf("frost¹²")).toEqual(termsOf("frost"));
    expect(sentencesOf("Frost kills buds.⁸,⁹ The roots live.").map(({ text }) => text)).toEqual([
      "Frost kills buds.⁸,⁹",
      "The roots live.",
    ]);
  });

  test("an abbreviation set with a space ends no sentence", () => {
    expect(sentencesOf("Tee ist empfindlich, d. h. Frost schadet ihm, z. B. Ende März.")).toHaveLength(1);
  });

  test("a grave accent is ℓ only in a font that sets no words", () => {
    const run = { left: 0, right: 5, size: 10 };
    const runs = [
      { ...run, text: "the `quoted' word", font: "roman", baseline: 0 },
      { ...run, text: "`", font: "mathematics", baseline: 20 },
    ];
    expect(withScriptEll(runs).map(({ text }) => text)).toEqual(["the `quoted' word", "ℓ"]);
  });
});
