import { join } from "node:path";
import { expect, test } from "vitest";
import { crossref, crossrefItem, json, useWeb } from "../../features/holdings/fetch/web.ts";
import { Cli, folderOf } from "../../support/cli.ts";
import { dropIn, follow, inBrowser, page, press, SCREENS, see, visit } from "./visit.ts";

const web = useWeb();
inBrowser();

test.each(SCREENS)("files, a folder, a DOI and a search on %s", async (_, options) => {
  const cli = await Cli.holding();
  Object.assign(cli.env, web.env);
  await visit(cli, options, { network: web.network });
  await follow("Holdings");
  await follow(/add by DOI/);
  await see("look-ups off");
  await dropIn("tides.md", Buffer.from("# Tides\n\nThey turn twice a day."));
  await dropIn("junk.bin", Buffer.from([0, 1, 2, 0, 255]));
  await see("none can be searched");
  await see("shelved: Tides");
  const folder = folderOf({
    "Export/all.bib": "@article{winds, title={Winds}, author={Reed, Ada}, year=2019, file={files/1/a.md}}",
    "Export/files/1/a.md": "# Winds\n\nThey blow from the west.",
  });
  await page.getByLabel("Choose a folder").setInputFiles(join(folder, "Export"));
  await see("1 entry: 1 new.");
  expect(await page.locator("#intake .report").count()).toBe(3);

  await press("Switch look-ups on");
  const identifiers = page.getByLabel(/DOIs, arXiv numbers/);
  await identifiers.fill("reefs");
  await press("Fetch them");
  await see("sees no DOI");
  expect(await identifiers.getAttribute("aria-invalid")).toBe("true");
  const message = { "total-results": 90, items: [crossrefItem("10.5555/b", "Silt <b>")] };
  web.pages = {
    ...crossref("10.5555/a", "Reefs"),
    ...crossref("10.5555/b", "Silt"),
    "/crossref/works?query": json({ status: "ok", message }),
    "/openalex/works?search": (response) => response.destroy(),
  };
  await identifiers.fill("10.5555/a\n10.5555/none");
  await press("Fetch them");
  await see("Review proposal 4", "#fetched");

  await page.getByLabel("A subject, a title or an author").fill("silt");
  await page.getByRole("button", { name: "Find", exact: true }).click();
  await see("OpenAlex gave no answer");
  await page.getByRole("button", { name: /^Add .*Silt/ }).dblclick();
  await see("Review proposal 5", "#found");
  expect(cli.events("proposal.opened")).toHaveLength(5);
});
