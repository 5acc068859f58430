import { join } from "node:path";
import { expect, test } from "vitest";
import { ZOTERO_RDF } from "../../features/holdings/catalogues/exports.ts";
import { crossref, crossrefItem, json, useWeb } from "../../features/holdings/fetch/web.ts";
import { Cli, folderOf } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";
import { dropIn, follow, inBrowser, page, press, SCREENS, see, visit } from "./visit.ts";

const web = useWeb();
inBrowser();

/** As from a file manager: only the browser itself can give a page a folder. */
async function drag(path: string): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
}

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
    "Export/Export.rdf": ZOTERO_RDF,
    "Export/files/2/Full Text.pdf": pdfOf(["Peat holds water through a dry summer."]),
    "Export/.trash/old.md": "# Old\n\nThrown away.",
  });
  const zotero = join(folder, "Export");
  await (options.hasTouch ? page.getByLabel("Choose a folder").setInputFiles(zotero) : drag(zotero));
  await see("1 entry: 1 new.");
  expect(await page.locator("#intake .report").count()).toBe(3);
  const imported = await page.locator("#intake .report").first().innerText();
  expect(imported).toMatch(/Full Text.pdf\s+shelved: Peat & water/);
  expect(imported).not.toContain("old.md");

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
