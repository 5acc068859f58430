import { expect, test } from "vitest";
import { raiseFindings } from "../../support/findings.ts";
import { QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { bench, follow, inBrowser, page, press, SCREENS, see, visit } from "./visit.ts";

const stage = stageFor();
inBrowser();

const places = () =>
  page
    .locator(".edge, .decision")
    .evaluateAll((all) => all.map((one) => JSON.stringify(one.getBoundingClientRect())));
const button = (name: string) => page.getByRole("button", { name });

test.each(SCREENS)("on %s, one click is one act, and nothing moves", async (_, screen) => {
  const cli = stage.open({ scribe: scribing("mulch|correlates|moisture", "straw|correlates|slugs") });
  await cli.say(QUESTION);
  await raiseFindings(cli, 30);
  await visit(cli, screen);
  await page.goto(`${bench.origin}/proposals/2`);
  await see("2 edges to merge.");
  await button("Drop edge 1").evaluate((one) => one.scrollIntoView({ block: "center" }));
  const before = await places();
  // The second half of a double click on the link that led here.
  await button("Drop edge 2").dispatchEvent("click", { detail: 2 });
  await button("Drop edge 1").dblclick({ delay: 150 });
  await see("1 edge to merge, 1 dropped.");
  expect(cli.events("items.dropped")).toHaveLength(1);
  expect(await places()).toEqual(before);
  await page.locator(".announcer", { hasText: "Edge 1 is dropped" }).waitFor({ state: "attached" });
  await button("Drop edge 2").dispatchEvent("click");
  await see("All dropped");
  expect(await places()).toEqual(before);
  await page.reload();
  await expect.poll(places).toEqual(before);

  // The keyboard stays with the edge, and Undo is the next thing that it reaches.
  await button("Undo the drop of edge 1").press("Enter");
  await button("Drop edge 1").press("Enter");
  await button("Undo the drop of edge 1").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await see("1 edge to merge, 1 dropped.");
  await press("Reject");
  await see("Say why you reject it", "#decision");
  expect(await page.locator("#decision [name=reason]:focus[aria-invalid]").count()).toBe(1);
  await button("Merge").dblclick();
  await see("Merged.");
  expect((await cli.map()).map(({ object }) => object)).toEqual(["moisture"]);

  await press(/^Findings/);
  await see("25 of 30 open findings", "#panel");
  await page.locator("#badges", { hasText: "Findings 5" }).waitFor();
  await follow("Next open findings");
  await see("5 of 30 open findings", "#panel");
  await page.locator("#badges", { hasText: "Findings 0" }).waitFor();
  await press("later");
  await see("Say why", "#finding-5");
  await page.keyboard.type("After the harvest");
  await button("later").first().dblclick();
  await see("Finding 5 is put off", "#finding-5");
  expect(cli.events("finding.disposed")).toHaveLength(1);
});
