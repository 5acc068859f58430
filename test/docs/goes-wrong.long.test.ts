import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folder } from "../base/git/scratch.ts";
import { ZOTERO_RDF } from "../features/holdings/catalogues/exports.ts";
import { Cli, fileOf } from "../support/cli.ts";
import { startModelServer } from "../support/model-server.ts";
import { pdfOf } from "../support/pdf.ts";
import { blocksOn, shows } from "./shown.ts";

test("each message on the page of things that go wrong is one that Carrel gives", async () => {
  const cli = await Cli.holding({ "tea.md": "# Tea\n\nTea holds theanine, which calms the drinker.\n" });
  const server = await startModelServer(() => ({ status: 401 }));
  onTestFinished(() => server.close());
  const printed: string[] = [];
  async function provoke(where: Cli, ...args: string[]): Promise<void> {
    const { stdout, stderr } = await where.run(...args);
    printed.push(stdout + stderr);
  }

  await provoke(new Cli(), "status");
  await provoke(cli, "say", "what", "is", "this");
  await provoke(cli, "add", "My", "Library");
  await provoke(cli, "say", "Where do herons nest?");
  await provoke(cli, "add", fileOf("peat.md", "# Peat\n\nPeat holds water.\n"));
  await provoke(cli, "say", "What is peat?");
  await provoke(cli, "add", fileOf("locked.pdf", pdfOf(["Locked."], { encrypted: true })));
  await provoke(cli, "add", fileOf("My Library.rdf", ZOTERO_RDF));
  await provoke(cli, "verify", "Tea has something in it that is soothing.");
  await provoke(cli, "export", "c1", "--output", fileOf("talk.docx", "Hers."));
  await provoke(cli, "github", "setup", "ada/library");

  const backup = folder();
  await cli.text("mirror", "--backup", backup);
  rmSync(backup, { recursive: true });
  await provoke(cli, "mirror");

  const keyed = cli.fork(server.env("anthropic"));
  await provoke(keyed, "say", "What is tea?");
  server.script = () => ({ status: 402 });
  await provoke(keyed, "say", "What is tea?");
  keyed.amend("carrel.yml", /day: \d+/, "day: 10");
  await provoke(keyed, "say", "What is tea?");

  appendFileSync(join(cli.dir, "carrel.yml"), "# Not yet committed.\n");
  await provoke(cli, "doctor");

  const blocks = blocksOn("when-something-goes-wrong.md").map(({ value }) => value);
  expect(blocks).not.toEqual([]);
  const neverGiven = blocks.filter((block) => !printed.some((text) => shows(block, text)));
  expect(neverGiven, printed.join("\n")).toEqual([]);
});
