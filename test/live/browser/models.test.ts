import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folder } from "../../base/git/scratch.ts";
import { startModelServer } from "../../support/model-server.ts";
import { stageFor } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";
import { bench, follow, inBrowser, page, press, SCREENS, see, send, visit } from "./visit.ts";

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

test("a conversation that began offline goes on with the server that she has connected since", async () => {
  const server = await startModelServer(() => ({ cut: "Straw rots", by: "silence" }));
  onTestFinished(() => server.close());
  server.models = ["qwen3", "gemma3"];
  const { CARREL_API_KEY: key = "", CARREL_BASE_URL: address = "" } = server.env("compatible");
  const cli = stage.open({});
  cli.env = { CARREL_HOME: cli.env.CARREL_HOME ?? "" };
  await cli.say("/aside Begun offline.");
  await visit(cli, { viewport: { width: 375, height: 667 } });
  await bench.post("/models/providers/compatible", { address, key });
  await page.goto(`${bench.origin}/c/c1`);
  await page.getByRole("button", { name: "Go on with qwen3" }).dblclick();
  await see("the auditor is played by");
  await send("What of straw?");
  await page.locator(".writing", { hasText: "Straw rots" }).waitFor();

  // A swap leaves the rest of the page as it is.
  await page.locator(".writing").evaluate((words) => words.setAttribute("data-same", ""));
  await page.locator("#who-plays").click();
  await page.locator("#set-up [name=model]").selectOption("compatible:gemma3");
  await page.getByLabel("Why the change?").fill("It is quicker");
  await page.getByRole("button", { name: "Swap" }).dblclick();
  await page.locator("#who-plays", { hasText: "gemma3" }).waitFor();
  await page.locator(".command", { hasText: "It is quicker" }).waitFor();
  expect(await page.locator(".writing[data-same], #set-up[open]").count()).toBe(2);
  expect(cli.events("role.swapped")).toHaveLength(6);
  await press("Stop");
  await page.locator(".stopped").waitFor();
});

test("an old conversation's tab comes back to life, and does not say that unsent words are recorded", async () => {
  const cli = stage.open({});
  await cli.say("/aside A thought.");
  await visit(cli);
  await page.goto(`${bench.origin}/c/c1`);
  await page.getByLabel("Your message").fill("Not sent yet");
  await bench.close();
  await page.evaluate(`document.dispatchEvent(new Event("visibilitychange"))`);
  await page.getByText("Carrel cannot be reached").waitFor();
  expect(await page.locator("#trouble").textContent()).not.toContain("on the record");
  const again = await benchFor(cli, Number(new URL(bench.origin).port));
  onTestFinished(() => again.close());
  await page.getByText("Carrel has been restarted").waitFor();
  await (await page.context().newPage()).goto(again.link);
  await page.locator("#trouble").waitFor({ state: "hidden" });
  expect(await page.getByLabel("Your message").inputValue()).toBe("Not sent yet");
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
