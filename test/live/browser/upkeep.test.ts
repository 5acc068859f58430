import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { follow, inBrowser, page, press, SCREENS, see, visit } from "./visit.ts";

inBrowser();

test.each(SCREENS)("on %s, a backup is made once, and a reload does not lose it", async (_, screen) => {
  const cli = await Cli.holding();
  await visit(cli, screen);
  await follow("Upkeep");
  await page.waitForLoadState();
  const place = page.getByLabel("Where to keep it");
  await place.fill("nearby");
  await press("Back up now");
  await see("Give the folder's whole path", "#mirror");
  expect(await place.getAttribute("aria-invalid")).toBe("true");

  await place.fill(join(folder(), "backup"));
  const begun = page.waitForResponse(/upkeep\/mirror/);
  await page.getByRole("button", { name: "Back up now" }).dblclick();
  await begun;
  await page.reload();
  await see("is up to date", "#mirror");
  await page.getByRole("button", { name: "Try restoring it" }).waitFor();
  expect(cli.events("backup.sent")).toHaveLength(1);
});
