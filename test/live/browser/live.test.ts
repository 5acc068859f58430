import { expect, test } from "vitest";
import { councillors, THREE } from "../../features/sittings/council-script.ts";
import { fileOf } from "../../support/cli.ts";
import { chamberFor } from "../../support/sittings.ts";
import { stageFor } from "../../support/stage.ts";
import { bench, fetchFor, follow, inBrowser, page, press, SCREENS, see, send, visit } from "./visit.ts";

const stage = stageFor();
const chamber = chamberFor();
inBrowser();

test.each(SCREENS)(
  "two replies at once outlive a reload, and each is stopped and retried by itself, on %s",
  async (_, options) => {
    const cli = stage.open({
      performer: ({ messages }) => ({
        cut: messages.at(-1)?.text.endsWith("peas?") ? "Peas climb" : "Straw rots",
        by: "silence",
      }),
    });
    await visit(cli, { ...options, timezoneId: "Asia/Tokyo", locale: "en-GB" });
    await send("What of straw?");
    await page.locator("#live-t1").getByText("Straw rots").waitFor();
    await send("And peas?");
    await page.locator("#live-t2").getByText("Peas climb").waitFor();
    await page.reload();
    await see("Peas climb", "#live-t2");
    expect(await page.locator(".writing").allInnerTexts()).toEqual(["Straw rots", "Peas climb"]);
    expect(await page.locator("#t1 time").textContent()).toBe("2 Jan 2026, 12:04");

    const fold = page.locator("#heading details:has(input:not([type=hidden]))").first();
    const field = fold.locator("input:not([type=hidden])").first();
    await fold.locator("summary").first().click();
    await field.fill("half a thought");
    await page.locator("#live-t2").getByRole("button", { name: "Stop" }).click();
    await see("This reply was stopped", "#t3");
    expect(await page.locator(".writing").allInnerTexts()).toEqual(["Straw rots"]);
    const headingRedrawn = page.waitForResponse(
      (response) => response.url().endsWith("/c/c1") && !response.request().redirectedFrom(),
    );
    await page.getByRole("button", { name: "Stop" }).press("Enter");
    await (await headingRedrawn).finished();
    await see("This reply was stopped", "#t4");
    expect(await page.locator("article").evaluateAll((all) => all.map(({ id }) => id))).toEqual([
      "t1",
      "t4",
      "t2",
      "t3",
    ]);

    stage.players = { performer: () => ({ status: 400 }) };
    await page.getByRole("button", { name: "Retry" }).last().dblclick();
    await see("There is no answer this time");
    stage.players = { performer: () => ({ text: "Peas are whole." }) };
    await page.getByRole("button", { name: "Retry" }).last().click();
    await page.locator("article", { hasText: "Peas are whole." }).waitFor();
    await page.locator("#turns[data-busy=false]").waitFor();
    expect(await page.locator("#t3").count()).toBe(0);
    expect(stage.calls("performer")).toHaveLength(4);
    expect([await field.isVisible(), await field.inputValue()]).toEqual([true, "half a thought"]);
  },
);

test("a message sent again after a broken connection is recorded once, and a second tab follows a sitting and stops it", async () => {
  const cli = chamber.open((seat, call) =>
    seat === "The synthesiser" ? new Promise(() => {}) : councillors(seat, call),
  );
  await visit(cli);
  await page.route("**/say*", async (route) => {
    await fetchFor(route);
    await route.abort();
  });
  await send("/aside A thought.");
  await see("Your words are still in the box");
  await page.unroute("**/say*");
  await press("Send");
  await page.waitForURL("**/c/c1");
  expect(cli.events("turn.recorded")).toHaveLength(1);

  const other = await page.context().newPage();
  await other.goto(page.url());
  await send(THREE);
  await other.getByText("Voice by voice (3)").waitFor();
  await see("Waiting for The synthesiser");
  await other.getByRole("button", { name: "Stop" }).click();
  await see("It was stopped before its end");
  await press("Write it up as it stands");
  await page.locator(".reply.sitting").waitFor();
  await page.locator("#turns[data-busy=false]").waitFor();
});

test("a long conversation says how many of its turns are shown, and a link finds an early one", async () => {
  const cli = stage.open();
  const line = (n: number) =>
    JSON.stringify({
      conversation: "long",
      id: `m${n}`,
      actor: "Ada",
      text: `Thought ${n}.`,
      at: n === 2 ? "last spring" : cli.time,
    });
  await cli.json(
    "import",
    fileOf("long.jsonl", Array.from({ length: 45 }, (_, n) => line(n + 1)).join("\n")),
  );
  await visit(cli);
  await page.goto(`${bench.origin}/c/c1`);
  await see("40 of 45 turns (6 to 45)");
  await follow("Earlier turns");
  await see("5 of 45 turns (1 to 5)");
  await page.goto(`${bench.origin}/c/c1#t2`);
  expect(await page.locator("#t2:target .byline").textContent()).toContain("last spring");
});

test("Stop stays within reach of a long reply, and a lost connection is picked up again", async () => {
  await visit(
    stage.open({ performer: () => ({ cut: "A line.\n\n".repeat(60), by: "silence" }) }),
    SCREENS[1]?.[1],
  );
  await send("Say much.");
  await page.locator(".writing p").nth(59).waitFor();
  await page.route("**/live*", (route) => route.abort(), { times: 1 });
  await page.reload();
  await page.getByText("Your words are on the record").waitFor();
  await page.locator(".writing p").nth(59).waitFor();
  expect(await page.locator("#trouble").isHidden()).toBe(true);
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(1000);
  const { x = 0, y = 0 } = (await page.getByRole("button", { name: "Stop" }).boundingBox()) ?? {};
  await page.touchscreen.tap(x + 10, y + 10);
  await see("This reply was stopped");
});
