import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { RoundtableCast } from "../../../src/features/sittings/roundtable/cast.ts";
import { chamberFor, fieldsOf, type Seats, seatOf, sittingFile } from "../../support/sittings.ts";

const chamber = chamberFor();
const cast = RoundtableCast.parse(
  parse(readFileSync(packagePath("library-skeleton", "casts", "roundtable.yml"), "utf8")),
);
const tones = new Set<string>();

/** Each makes the move that is its own, and runs out of things to say at the format's fewest turns. */
function table(fewest: number): Seats {
  return (seat, call) => {
    if (seat === "The distiller") return { json: { memories: [], drifts: [] } };
    if (fieldsOf(call).includes("sections")) {
      const headings = [...call.text.split(" to write\n")[1].matchAll(/^- (.+?):/gm)];
      return { json: { sections: headings.map(([, heading]) => ({ heading, text: `On ${heading}.` })) } };
    }
    const open = /Moves open to you: (.*)\./.exec(call.text)?.[1].split(", ") ?? [];
    const move = open.find((one) => one === "clear" || one === "commit") ?? open[0];
    const actions = move === "commit" ? [{ action: "Mulch half the bed", owner: "the researcher" }] : [];
    const adds_new = Number(/This is turn (\d+)/.exec(call.text)?.[1]) < fewest;
    return { json: { words: `${seat} has a thought.`, move, adds_new, domain: null, actions } };
  };
}

test.each(Object.entries(cast.formats))("%s is talked through to its artifact", async (name, format) => {
  const cli = chamber.open(table(format.turns[0]));
  // A plan must reach Praxis even at a table where she, Chora and Subrosa have no seats.
  const seats = { planning: "with=mux,thaum ", debate: "with=chora,subrosa " }[name] ?? "";
  const { reply } = await cli.say(
    `/roundtable ${name} seed=1 ${seats}${format.topicless ? "" : "Mulch keeps soil moist."}`,
  );
  const turns = chamber.calls().filter((call) => fieldsOf(call).includes("move"));
  for (const { text } of turns.slice(1)) tones.add(String(/Your tone towards \w+: (\w+)/.exec(text)?.[1]));
  expect(turns.length).toBeGreaterThanOrEqual(format.turns[0]);
  expect(turns.length).toBeLessThanOrEqual(format.turns[1]);
  const transcript = sittingFile(cli, "transcript.md");
  expect(transcript.match(/has a thought/g)).toHaveLength(turns.length);
  expect(transcript).not.toContain("absent");

  if (format.result) {
    const artifact = sittingFile(cli, `${format.result}.md`);
    for (const heading of Object.keys(cast.results[format.result]))
      expect(artifact).toContain(`> On ${heading}.`);
    if (format.result === "plan") expect(artifact).toContain("> - Mulch half the bed (the researcher)");
  }
  const sides = turns.flatMap(({ text }) => /Your side: (\w+)/.exec(text)?.[1] ?? []);
  if (name !== "debate") return expect(sides).toEqual([]);
  expect(sides).toEqual(turns.map((_, place) => sides[place % 2]));
  expect(new Set(sides)).toEqual(new Set(["for", "against"]));
  expect(turns.map(seatOf)[1]).toBe("Chora");
  expect(reply?.text).toContain("Sides were assigned by lot");
  expect(transcript).toMatch(/assigned by lot.* (For|Against): Thaum and Subrosa\./);
});

test("the tones at those tables varied", () => {
  expect([...tones]).toEqual(
    expect.arrayContaining(["challenge", "critical", "neutral", "agreement", "supportive"]),
  );
});
