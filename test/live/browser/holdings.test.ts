import { beforeAll, expect, test } from "vitest";
import { cataloguedLibrary } from "../../support/catalogue.ts";
import type { Cli } from "../../support/cli.ts";
import { follow, inBrowser, page, press, SCREENS, see, visit } from "./visit.ts";

inBrowser();
let library: Cli;
beforeAll(async () => {
  library = await cataloguedLibrary();
});

const fitsTheScreen = async () =>
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);

test.each(SCREENS)(
  "on %s, she finds a work, and corrects, tags, annotates and retracts it",
  async (_, screen) => {
    const cli = library.fork();
    await visit(cli, screen);
    await follow("Holdings");
    await follow(/^Author/);
    await page.waitForURL(/sort=author/);
    await page.getByLabel("From year").fill("soon");
    await page.keyboard.press("Enter");
    await page.locator("label:has([name=since]) + .mistake").waitFor();
    await page.getByLabel("From year").fill("2006");
    await press("Filter");
    await see("2 of 7 works match");
    expect(await page.locator("td:first-child").allTextContents()).toEqual([
      "van Gogh and Open Shore",
      "Ørsted",
    ]);
    await page.getByText("Tag several works").click();
    await page.getByLabel("The tag", { exact: true }).fill("Chosen");
    await page.getByLabel("Tick Étude 10").check();
    await fitsTheScreen();
    await press("Add the tag");
    await see("The tag is on 1 work.");
    expect(await page.locator(".catalogue .tag").allTextContents()).toEqual(["Soil", "Chosen"]);

    await follow("The mulch trials");
    await page.waitForURL(/works/);
    await page.getByLabel("A new note").fill("Try it on sand.");
    await page.getByText("Correct the record").click();
    await page.getByLabel("Date", { exact: true }).fill("spring");
    await press("Save the correction");
    await page.locator("label:has([name=issued]) + .mistake").waitFor();
    await see("is not a valid date");
    await fitsTheScreen();
    await page.getByLabel("Date", { exact: true }).fill("2018");
    await page.keyboard.press("Enter");
    await page.locator(".lede").getByText("2018").waitFor();
    // The fields that she left alone are not corrected.
    expect(
      cli.events("mending.proposed").filter((event) => JSON.stringify(event).includes("changes from")),
    ).toHaveLength(1);

    await page.getByLabel("A tag to add").fill("To read");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Take off the tag To read" }).waitFor();
    await page.getByRole("button", { name: "Take off the tag Soil" }).dblclick();
    await page.locator("#tags").getByText("The tag is off.").waitFor();
    expect(await page.locator(".tags a").allTextContents()).toEqual(["To read"]);
    await press("Add the note");
    await page.locator("#notes .words").getByText("Try it on sand.").waitFor();
    await page.getByText("Retract this work").click();
    await page.getByLabel("Why retract it?").fill("The data were invented");
    await page.keyboard.press("Enter");
    await see("It is no longer evidence");
  },
);
