import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readRequest } from "../../../src/features/sittings/engine/request.ts";
import { FORMS } from "../../../src/features/sittings/forms.ts";
import type { LibraryView } from "../../../src/kernel/library/view.ts";
import { commandsIn } from "../../../src/kernel/operations/command-lines.ts";
import { splitFirst, splitPhrase } from "../../../src/kernel/operations/slash-command.ts";
import { COMMANDS } from "../../support/features.ts";
import { mangled, noise, unlessRefused } from "../../support/mangled.ts";
import { seeded } from "../../support/seeded.ts";

const SEEDED = seeded(10, 150);
const words = fc
  .array(fc.constantFrom("why", "42", "café", "咖啡", "🌙", "a/b", "it’s"), { maxLength: 4 })
  .map((all) => all.join(" "));
const command = fc.record({ name: fc.constantFrom(...COMMANDS.map(({ name }) => name)), argument: words });

describe("slash commands", () => {
  test("are found in order, with their arguments, whatever the line ends", () => {
    const gap = fc.constantFrom("\n", "\r\n", "\n\n", "  \n", "\n ");
    const property = fc.property(fc.array(command, { maxLength: 4 }), gap, (commands, between) => {
      const text = commands.map(({ name, argument }) => `/${name} ${argument}`).join(between);
      expect(commandsIn(text, COMMANDS)).toMatchObject(commands);
    });
    fc.assert(property, SEEDED);
  });

  test("are only text in a quotation, a list, code or a comment", () => {
    const frames = [
      "> $",
      "> said\n$",
      "- $",
      "1. one\n$",
      "```\n$\n```",
      "`a\n$ b`",
      "    $",
      "<!--\n$\n-->",
    ];
    const property = fc.property(command, fc.constantFrom(...frames), ({ name, argument }, frame) => {
      expect(commandsIn(`Look:\n\n${frame.replace("$", `/${name} ${argument}`)}`, COMMANDS)).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  test("point at the very bytes of their lines and arguments, in any text", () => {
    const property = fc.property(mangled("Voilà 🌙\n\n/drop 4 café\n/search 咖啡 time\n\n/help"), (typed) => {
      const bytes = Buffer.from(typed);
      for (const { name, start, span, argument } of commandsIn(bytes.toString(), COMMANDS)) {
        expect(bytes.toString("utf8", span.start, span.end)).toBe(argument);
        expect(bytes.toString("utf8", start, span.start).trim().toLowerCase()).toBe(`/${name}`);
      }
    });
    fc.assert(property, SEEDED);
  });

  test("lose nothing when a word or a quoted phrase is split from the argument", () => {
    const property = fc.property(words, noise, (phrase, tail) => {
      const rest = `why ${tail}`.trim();
      for (const quoted of [`"${phrase}"`, `“${phrase}”,`, `\`${phrase}\``])
        expect(splitPhrase(`${quoted} ${rest}`)).toEqual([phrase, rest]);
      const argument = `${tail}${phrase}`.trim();
      expect(splitFirst(argument).join("").replace(/\s/g, "")).toBe(argument.replace(/\s/g, ""));
    });
    fc.assert(property, SEEDED);
  });
});

describe.each([...FORMS])("a request for a $name", (real) => {
  const form = { ...real, modes: () => ["usual", "deep-cut"] };
  const read = (argument: string): ReturnType<typeof readRequest> =>
    readRequest({} as LibraryView, form, argument);

  test("gives its mode and settings in any order, and leaves the topic as it is", () => {
    const parts = fc.shuffledSubarray(["deep-cut", "seed", ...form.settings]);
    const property = fc.property(
      parts,
      fc.constantFrom("a", "a,b", "a, b", "咖"),
      words,
      (chosen, value, topic) => {
        const keys = chosen.filter((part) => part !== "deep-cut");
        const written = chosen.map((part) => (keys.includes(part) ? `${part}=${value}` : part));
        expect(read([...written, topic].join(" ").trim())).toEqual({
          mode: chosen.includes("deep-cut") ? "deep-cut" : "usual",
          settings: Object.fromEntries(keys.map((key) => [key, value.replace(" ", "")])),
          topic,
        });
      },
    );
    fc.assert(property, SEEDED);
  });

  test("is refused, or has a topic that ends it, whatever is typed", () => {
    const property = fc.property(mangled(`deep-cut seed=1 ${form.settings[0]}=a, b Why?`), (argument) => {
      const asked = unlessRefused(() => read(argument));
      if (!asked) return;
      expect(argument.endsWith(asked.topic)).toBe(true);
      expect([...form.settings, "seed"]).toEqual(expect.arrayContaining(Object.keys(asked.settings)));
    });
    fc.assert(property, SEEDED);
  });
});
