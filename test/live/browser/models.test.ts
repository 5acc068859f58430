import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folder } from "../../base/git/scratch.ts";
import { startModelServer } from "../../support/model-server.ts";
import { stageFor } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";
import { bench, follow, inBrowser, page, press, SCREENS, see, visit } from "./visit.ts";

const stage = stageFor();
inBrowser();

test.each(SCREENS)("on %s she connects a server, chooses a model, and backs up", async (_, screen) => {
  const server = await startModelServer(() => ({ text: "" }));
  onTestFinished(() => server.close());
  server.models = ["qwen3", "gemma3"];
  const { CARREL_API_KEY: key = "", CARREL_BASE_URL: address = "" } = server.env("compatible");
  const cli = stage.open({});
  cli.env = { CARREL_HOME: cli.env.CARREL_HOME ?? "" };
  await visit(cli, screen);
  await follow("Connect or choose a model");
  await page.getByText("A server on your own computer").click();
  const card = page.locator("#server");
  const keyField = card.getByLabel("Its key");
  await card.getByLabel("The server's address").fill(address);
  await keyField.fill("wrong");
  await keyField.press("Enter");
  await see("did not accept the key", "#server label + .mistake >> xpath=..");
  expect(await keyField.getAttribute("aria-invalid")).toBe("true");
  await keyField.fill(key);
  await keyField.press("Enter");
  await see("answered by qwen3");
  expect(await keyField.inputValue()).toBe("");

  await follow("Chat");
  await page.locator("#who-plays").click();
  await page.getByLabel("Model for new conversations").selectOption("compatible:gemma3");
  await press("Use this");
  await page.locator("#who-plays", { hasText: "gemma3" }).waitFor();

  await follow("Upkeep");
  await follow("“Back up now” under Upkeep");
  await page.getByLabel("Where to keep it").fill("nearby");
  await press("Back up now");
  await page.locator(".mistake", { hasText: "whole path" }).waitFor();
  await page.getByLabel("Where to keep it").fill(join(folder(), "backup"));
  await page.getByRole("button", { name: "Back up now" }).dblclick();
  await see("is up to date");
  await press("Try restoring it");
  await page.locator("#drill progress").waitFor();
  await page.reload();
  await page.getByText("The drill passed").waitFor();
  expect([cli.events("backup.sent").length, cli.events("backup.drilled").length]).toEqual([1, 1]);
  expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);
});

test("an old tab says what to do while Carrel is closed, and after it starts again", async () => {
  const cli = stage.open({});
  await visit(cli, { viewport: { width: 375, height: 667 } });
  await follow("Upkeep");
  await page.waitForLoadState();
  await bench.close();
  await press("Check the library");
  await page.getByText("If it was closed, start it again").waitFor();
  const again = await benchFor(cli, Number(new URL(bench.origin).port));
  onTestFinished(() => again.close());
  await press("Check the library");
  await see("Carrel has been restarted");
  const other = await page.context().newPage();
  await other.goto(`${bench.origin}/models`);
  await other.getByRole("heading", { name: "Carrel has been restarted" }).waitFor();
  await other.goto(again.link);
  await press("Check the library");
  await page.getByText("The library is whole").waitFor();
});
