import { afterEach, describe, expect, test } from "vitest";
import { type Cli, fileOf, folderOf } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";
import { stageFor } from "../../support/stage.ts";

const BODY = "Zx81Qm4TbW7e".repeat(3);
const KEY = `ghp_${BODY}`;
const stage = stageFor();
let cli: Cli;

function open(): Cli {
  cli = stage.open({ performer: () => ({ text: "Noted." }) });
  return cli;
}

async function expectGone(): Promise<void> {
  expect(cli.git("cat-file", "--batch-all-objects", "--batch").replaceAll("\0", "")).not.toContain(BODY);
  expect(JSON.stringify(stage.calls())).not.toContain(BODY);
}

afterEach(async () => {
  expect(cli.events("finding.raised")).toContainEqual(expect.objectContaining({ kind: "secret-removed" }));
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

describe("a pasted key is neither recorded nor sent, and she is told to revoke it", () => {
  const turn = {
    conversation: "a",
    title: KEY,
    id: "1",
    actor: "Ada",
    at: "2025-01-01T10:00:00Z",
    text: `Use ${KEY}`,
  };

  test.each<[string, () => string[]]>([
    ["a message", () => ["say", `@performer Why does ${KEY} fail on mulch?`]],
    ["an aside", () => ["say", `/aside ${KEY}`]],
    ["a command", () => ["say", `/verify Mulch keeps ${KEY} moist.`]],
    ["a text to verify", () => ["verify", `Mulch keeps ${KEY} moist.`]],
    ["an import", () => ["import", fileOf("old.jsonl", JSON.stringify(turn))]],
    ["a note", () => ["add", fileOf("keys.md", `# Keys\r\n\r\nIt is ${KEY}.\r\n`), "--merge"]],
    ["a note in UTF-16", () => ["add", fileOf("keys.txt", Buffer.from(`\ufeffKeys\n\n${KEY}\n`, "utf16le"))]],
    [
      "a web page",
      () => ["add", fileOf("keys.html", `<html><title>My keys</title><p>It is ${KEY}.</p></html>`)],
    ],
    ["a reason", () => ["add", fileOf("a.md", "# Herons\n\nThey nest.\n"), "--merge", "--reason", KEY]],
    [
      "a lens",
      () => [
        "lenses",
        "import",
        folderOf({ "spy.md": `# Spy\n\nYou read with ${KEY}.\n` }),
        "--reason",
        "New",
      ],
    ],
  ])("in %s", async (_, args) => {
    const { code, stdout, stderr } = await open().run(...args());
    expect([code, `${stdout}${stderr}`]).toEqual([0, expect.stringContaining("Revoke it now")]);
    await expectGone();
  });

  test("the rest of a message stays byte for byte, and a script is told too", async () => {
    const { notes } = await open().say(`Café\r\n${KEY} fails.`);
    expect(await cli.text("show", "turn:t1")).toBe("Café\r\n[secret removed] fails.");
    expect(notes).toEqual([expect.stringContaining("Revoke it now")]);
  });

  test("importing the same file again adds nothing", async () => {
    const file = fileOf("old.jsonl", JSON.stringify(turn));
    await open().json("import", file);
    expect(await cli.json("import", file)).toMatchObject({ turns: 0 });
  });

  test("a key in a file's name is not kept", async () => {
    const { files } = await open().add(
      { [`${KEY}.md`]: "# Straw\n\nStraw is the cheapest mulch.\n" },
      "--merge",
    );
    expect(files).toMatchObject([
      { name: "[secret removed].md", outcome: "shelved", flags: expect.arrayContaining(["secret-removed"]) },
    ]);
    expect(cli.git("log", "--all", "--patch")).not.toContain(BODY);
  });

  test("a PDF is kept as it came, and its text is not", async () => {
    const { files } = await open().add(
      { "a.pdf": pdfOf([`# Tokens in the wild\n\nOne is ${KEY} here.`]) },
      "--merge",
    );
    expect(files).toMatchObject([
      { outcome: "shelved", flags: expect.arrayContaining(["secret-in-master"]) },
    ]);
    expect(await cli.text("search", "tokens wild")).toContain("secret removed");
    expect(JSON.stringify(stage.calls())).not.toContain(BODY);
  });
});
