import { expect, onTestFinished, test } from "vitest";
import { chamberFor, fieldsOf, fullMinutes, isRemembering, SETTLE } from "../../support/sittings.ts";
import { FACT } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";
import { DISSENT, sing } from "./chorus-script.ts";

const chamber = chamberFor();
const ASKED = "/chorus Does mulch keep soil moist?";

test("voices answer at once and unseen, the result is half a page, and withholding reaches the minutes", async () => {
  const arrived: (() => void)[] = [];
  const sides = [
    { seat: "Wren", words: "would try ONE bed" },
    { seat: "bram", words: "Straw shelters slugs" },
  ];
  const cli = chamber.open(async (seat, call) => {
    // None of the four answers until all have been called.
    if (!["Cantor", "Wren"].includes(seat) && !isRemembering(call))
      await new Promise<void>((go) => arrived.push(go) === 4 && arrived.map((release) => release()));
    const first = call.messages.length === 1 ? " Wren said “mulch is the cure for everything”." : "";
    return sing(seat, call, {
      answer: `${FACT} [S1].${first}`,
      differences: [{ about: "The risk.", sides }],
    });
  });
  const printed = await cli.text("say", ASKED);
  for (const voice of ["Halla", "Ash", "Bram", "Pip"])
    expect(chamber.calls(voice)[0].text).not.toMatch(
      /would try one bed|shelters slugs|what even|own note found/,
    );
  expect(chamber.calls("Cantor")).toHaveLength(3);
  expect(printed).toMatch(/The answer.*\(“Mulch in dry summers”\).*Wren would try one bed first\./s);
  expect(printed).toMatch(new RegExp(`${DISSENT}.*${SETTLE}.*carrel minutes 1`, "s"));
  expect(printed).not.toMatch(/cure for everything|Carrel removed|what even is/);

  const { turn, text } = await cli.json("minutes", "1");
  expect(text).toMatch(/The answer.*Ash would try one bed.*what even is/s);
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  const bench = await benchFor(cli);
  onTestFinished(() => bench.close());
  expect(await bench.page("/c/c1")).toMatch(/<summary>The full minutes<.*Ash would try one bed/s);
  await cli.say(`/withhold ${cli.events("sitting.closed")[0].result} private`);
  expect(cli.events("turn.withdrawn")).toContainEqual(expect.objectContaining({ turn }));
  expect(await bench.page("/c/c1")).not.toMatch(/The full minutes|would try one bed/);
  expect((await cli.failure("minutes", "1")).message).toContain("were withdrawn");
  expect((await cli.failure("minutes", "2")).message).toContain("no minutes of a sitting 2");
});

test("what a synthesis keeps inventing is removed, from the result, the minutes and what is carried on", async () => {
  const cli = chamber.open((seat, call) =>
    seat === "Bram"
      ? { refuse: true }
      : sing(seat, call, {
          called: ["wren", "bram"].map((voice) => ({ voice, why: "It is needed." })),
          agreements: ["Wren and Bram agree."],
          answer: `Lay straw. The note says "straw doubles every harvest" [S1]. It says "${FACT}" [S1].`,
          index: ["Pip doubts the clay."],
          differences: [{ about: "The cost.", sides: [{ seat: "Wren", words: "Straw is dear." }] }],
        }),
  );
  const { reply } = await cli.say(ASKED);
  const closings = chamber.calls("Cantor").filter((call) => fieldsOf(call).includes("answer"));
  expect(closings).toHaveLength(3);
  expect(closings[1].text).toMatch(
    /sent back.*Bram, who was absent.*Pip, who was not called.*Straw is dear/s,
  );
  expect(reply.text).toContain(
    `Lay straw. *(Carrel removed a sentence that quotes words that are not in the source it cites.)* It says "${FACT}"`,
  );
  expect(reply.text).toContain("Heard: Wren. **Absent:** Bram. Not called: Halla, Ash and Pip.");
  expect(reply.text).toContain("given to a seat that did not say them");
  const remembered = chamber.server().calls.filter(isRemembering);
  const carried = [
    fullMinutes(cli),
    await cli.text("say", "/grove index"),
    ...remembered.map(({ text }) => text),
  ];
  expect(reply.text + carried.join()).not.toMatch(/Bram agree|doubles every|Pip doubts|Straw is dear/);
  const { calls, matched } = await cli.json("replay");
  expect(matched).toBe(calls);
});
