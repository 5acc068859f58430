import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { type Export, readExport } from "../../../src/features/history/import/exports.ts";
import { bufferSource, wholeFile } from "../../../src/features/history/import/members.ts";
import { folderOf } from "../../support/cli.ts";
import { stageFor } from "../../support/stage.ts";
import { claude, gpt, gptConversation } from "./samples.ts";

const read = (json: unknown): Export =>
  readExport([wholeFile("c.json", bufferSource(Buffer.from(JSON.stringify(json))))]);
const reply = (text: string, metadata: object): Export =>
  read([gptConversation("g", "", [gpt("assistant", [text], { metadata })])]);
const CITE = "\ue200cite\ue202turn0search0\ue201";
const PEAT = { title: "Peat [ages]", url: "https://example.org/peat_(bog)" };
const LINK = "[Peat \\[ages\\]](https://example.org/peat_%28bog%29)";

describe("a citation mark", () => {
  test.each([
    ["Old【8†L1】.", { content_references: [null, { matched_text: "【8†L1】", ...PEAT }] }, `Old (${LINK}).`],
    [
      "😀 Old【8†source】.",
      { citations: [{ start_ix: 5, end_ix: 15, metadata: PEAT }] },
      `😀 Old (${LINK}).`,
    ],
    [
      `\ue203Old.\ue204 ${CITE}`,
      { content_references: [{ matched_text: CITE, items: [PEAT] }] },
      `Old. (${LINK})`,
    ],
    [
      `Old. ${CITE}`,
      {
        content_references: [
          {
            matched_text: CITE,
            alt: "([A](https://a.example/?utm_source=chatgpt.com))",
            items: [{ url: "https://a.example/", supporting_websites: [PEAT] }],
          },
        ],
      },
      `Old. ([A](https://a.example/?utm_source=chatgpt.com)) (${LINK})`,
    ],
    ["【注】 stays.", {}, "【注】 stays."],
  ])("from ChatGPT becomes its links: %s", (text, metadata, expected) => {
    expect(reply(text, metadata)).toEqual({
      turns: [expect.objectContaining({ text: expected })],
      leftOut: {},
    });
  });

  test("with no web address is counted", () => {
    const content_references = [{ matched_text: "【4:0†a.pdf】", url: "file-service://a" }];
    expect(reply("Old【4:0†a.pdf】.", { content_references })).toMatchObject({
      turns: [{ text: "Old." }],
      leftOut: { citations: 1 },
    });
  });

  test("from Claude follows its words, and splits no number", () => {
    const content = [
      { type: "text", text: "It is 9.5 ka old.", citations: [{ end_index: 8, details: PEAT }, {}] },
    ];
    expect(read({ uuid: "k", chat_messages: [claude("a", "assistant", "", { content })] })).toMatchObject({
      turns: [{ text: `It is 9.5 (${LINK}) ka old.` }],
      leftOut: { citations: 1 },
    });
  });
});

test("pasted text follows her words, and one that is too long does not take them with it", () => {
  const attachments = [
    { file_name: "", extracted_content: "One." },
    { file_name: "paste-2.txt", extracted_content: "Two." },
    { file_name: "paste-3.txt", extracted_content: "x".repeat(2 ** 20) },
    { file_name: "pasteur.pdf", extracted_content: "A paper." },
  ];
  expect(read({ uuid: "k", chat_messages: [claude("a", "human", "Read:", { attachments })] })).toMatchObject({
    turns: [{ text: "Read:\n\nOne.\n\nTwo." }],
    leftOut: { oversized: 1, attachments: 1 },
  });
});

test("conversations with no mapping are counted, or read from their list, and stop no other", () => {
  const { turns, leftOut } = read([
    { id: "a", title: "Lost", current_node: "gone" },
    { conversation_id: "b", mapping: null },
    { id: "c", title: "Listed", messages: [gpt("user", ["One"]), gpt("assistant", ["Two"])] },
    gptConversation("d", "", [gpt("user", ["Three"])]),
  ]);
  expect([turns.map(({ text }) => text), leftOut]).toEqual([["One", "Two", "Three"], { empty: 2 }]);
});

describe("Claude's manifest", () => {
  const stage = stageFor({});
  const part = (uuid: string): Buffer => {
    const json = JSON.stringify([{ uuid, chat_messages: [claude(uuid, "human", uuid)] }]);
    return Buffer.from(zipSync({ "conversations.json": strToU8(json) }));
  };
  const data_files = ["projects-000.zip", "conversations-000.zip", "conversations-001.zip"].map(
    (filename) => ({
      filename,
      export_url: "https://claude.example/export/1",
    }),
  );
  const first = { "manifest-1.json": JSON.stringify({ data_files }), "conversations-000.zip": part("one") };
  const all = { ...first, "conversations-001.zip": part("two") };

  test("brings in every zip file that it lists, and names one that is missing", async () => {
    const cli = stage.open();
    for (const name of ["manifest-1.json", ""])
      expect(await cli.failure("import", join(folderOf(first), name))).toMatchObject({
        exit: 2,
        message: expect.stringContaining("without conversations-001.zip"),
      });
    expect(await cli.json("import", join(folderOf(all), "manifest-1.json"))).toMatchObject({ turns: 2 });
    const more = { ...all, "conversations-002.zip": part("three") };
    expect(await cli.json("import", folderOf(more))).toMatchObject({ turns: 1 });
    const packed = zipSync({ "conversations-003.zip": part("four") });
    expect(
      await cli.json("import", join(folderOf({ "all.zip": Buffer.from(packed) }), "all.zip")),
    ).toMatchObject({
      turns: 1,
    });
  });
});
