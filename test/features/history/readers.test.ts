import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/base/core/limits.ts";
import { type Export, readExport } from "../../../src/features/history/import/exports.ts";
import { itemsOf } from "../../../src/features/history/import/json-array.ts";
import { bufferSource, wholeFile, zipMembers } from "../../../src/features/history/import/members.ts";
import { seeded } from "../../support/seeded.ts";
import { CHATGPT, CLAUDE, claude, gpt, gptConversation } from "./samples.ts";

const SEEDED = seeded(9, 100);
const REFUSED = { code: "bad-input" };

const readText = (text: string): Export => readExport([wholeFile("c.json", bufferSource(Buffer.from(text)))]);
const read = (json: unknown): Export => readText(JSON.stringify(json, null, 1));
const readZip = async (zip: Uint8Array): Promise<Export> =>
  readExport(await zipMembers("e.zip", bufferSource(Buffer.from(zip))));
const zipped = (json: unknown): Buffer =>
  Buffer.from(zipSync({ "conversations.json": strToU8(JSON.stringify(json)) }));

function outcome(work: () => Export): unknown {
  try {
    return work();
  } catch (error) {
    return { code: (error as { code?: string }).code };
  }
}

const zipOutcome = (zip: Uint8Array): Promise<unknown> => readZip(zip).catch(({ code }) => ({ code }));

describe("an export", () => {
  test("from ChatGPT gives the branch that she last saw, and counts the rest", () => {
    const { turns, leftOut } = read(CHATGPT);
    expect(turns.map(({ actor, said, text }) => [actor.name, said, text])).toEqual([
      ["User", "2024-03-01T10:00:00.123456Z", "Is this a drone?"],
      ["ChatGPT (gpt-4o)", "undated", "Yes, by its eyes. ([Bees](https://example.org))"],
      ["User", "2024-03-01T10:00:00.123456Z", "Thank you"],
    ]);
    expect(leftOut).toEqual({
      branches: 1,
      hidden: 2,
      images: 1,
      attachments: 1,
      reasoning: 1,
      tools: 2,
      citations: 1,
      recordings: 1,
      empty: 1,
    });
  });

  test("from Claude gives the words of its blocks, with times as stated", () => {
    const { turns, leftOut } = read(CLAUDE);
    expect(turns.map(({ text }) => text)).toEqual(["Date this ledger.", "About 1840.", "An older shape"]);
    expect(turns[0]).toMatchObject({ title: "Café ledgers", said: "2025-05-06T07:08:09.101112+02:00" });
    expect(leftOut).toEqual({ branches: 1, attachments: 1, images: 1, reasoning: 1, documents: 1, tools: 1 });
  });

  test("with one overlong message gives the others", () => {
    const { turns, leftOut } = read([
      gptConversation("g", "", [gpt("user", ["x".repeat(2 ** 20 + 1)]), gpt("assistant", ["Long."])]),
    ]);
    expect([turns.length, leftOut]).toEqual([1, { oversized: 1 }]);
  });

  test.each([
    [
      [CHATGPT[0], gptConversation("g", "", [gpt("user", [], { author: {} })])],
      '$[1].mapping["m0"].message.author.role: this is missing',
    ],
    [[{ ...CHATGPT[0], current_node: "lost" }], "$[0].current_node: this names no message"],
    [[{ id: "g", current_node: "a", mapping: { a: { parent: "b" }, b: { parent: "a" } } }], "in a circle"],
    [[{ uuid: "k", chat_messages: [claude("a", "human", "", { text: 7 })] }], "$[0].chat_messages[0].text"],
    [[{ uuid: "k", chat_messages: [claude("a", "Human.", "Hello")] }], "$[0].chat_messages[0].sender"],
    [
      [{ uuid: "k", chat_messages: [claude("a", "human", "Hi", { created_at: "never" })] }],
      "$[0].chat_messages[0].created_at",
    ],
    [[CLAUDE[0], null], "$[1]: this has neither"],
  ])("that is malformed gets its path named (%#)", (json, words) => {
    expect(() => read(json)).toThrow(words);
  });

  test("that is not JSON gets its line named", () => {
    expect(() => readText('[\n{"uuid": "k",\n"name" "x"}]')).toThrow("c.json, line 3, in $[0]");
  });
});

describe("a zip file", () => {
  test("has its numbered parts read in order, and its media never fetched", async () => {
    const part = (id: string): Uint8Array =>
      strToU8(JSON.stringify([gptConversation(id, id, [gpt("user", [id])])]));
    const files = {
      "x/conversations-001.json": part("two"),
      "film.mp4": new Uint8Array(2_000_000),
      "x/conversations-000.json": part("one"),
      "shared_conversations.json": strToU8("?"),
    };
    const zip = Buffer.from(zipSync(files, { level: 0 }));
    let fetched = 0;
    const source = {
      size: zip.length,
      read(start: number, length: number): Buffer {
        fetched += length;
        return zip.subarray(start, start + length);
      },
    };
    expect(readExport(await zipMembers("e.zip", source)).turns.map(({ text }) => text)).toEqual([
      "one",
      "two",
    ]);
    expect(fetched).toBeLessThan(100_000);
  });

  test.each([
    [LIMITS.wholeFileBytes + 1, "limit of 500 MiB"],
    [10, "it is damaged"],
  ])("is refused if it declares %d bytes", async (size, words) => {
    const zip = zipped(CLAUDE);
    zip.writeUInt32LE(size, zip.lastIndexOf("PK\u0001\u0002") + 24);
    await expect(readZip(zip)).rejects.toThrow(words);
  });
});

describe("whatever the input", () => {
  const words = fc
    .string({ unit: fc.constantFrom(...'a"\\[]{},\n é字😀'), minLength: 1 })
    .filter((text) => text.trim() !== "");

  test("an array's items are those that JSON.parse finds", () => {
    const property = fc.property(fc.array(fc.oneof(fc.jsonValue(), words)), fc.nat(2), (items, indent) => {
      const text = JSON.stringify(items, null, indent);
      expect([...itemsOf(text)]).toEqual(JSON.parse(text));
    });
    fc.assert(property, SEEDED);
  });

  test("in any tree, the last message's ancestors are kept exactly and the others are counted", () => {
    const property = fc.property(fc.array(fc.tuple(words, fc.nat()), { minLength: 1 }), (drawn) => {
      const nodes = drawn.map(([text, pick], place) => ({
        id: `n${place}`,
        text,
        parent: place ? `n${pick % place}` : null,
      }));
      const kept: string[] = [];
      for (let node = nodes.at(-1); node; node = nodes.find(({ id }) => id === node?.parent))
        kept.unshift(node.text);
      const mapping = Object.fromEntries(
        nodes.map(({ id, parent, text }) => [id, { parent, message: gpt("user", [text]) }]),
      );
      const chat_messages = nodes.map(({ id, parent, text }) =>
        claude(id, "human", text, { parent_message_uuid: parent }),
      );
      for (const conversation of [
        { id: "g", current_node: nodes.at(-1)?.id, mapping },
        { uuid: "k", chat_messages },
      ]) {
        const { turns, leftOut } = read([conversation]);
        expect(turns.map(({ text }) => text)).toEqual(kept);
        expect(leftOut.branches ?? 0).toBe(nodes.length - kept.length);
      }
    });
    fc.assert(property, SEEDED);
  });

  test("a file that is cut short is refused", async () => {
    const property = fc.asyncProperty(
      fc.constantFrom<unknown>(CHATGPT, CLAUDE),
      fc.nat(),
      async (sample, cut) => {
        const [text, zip] = [JSON.stringify(sample), zipped(sample)];
        expect(outcome(() => readText(text.slice(0, cut % text.length)))).toEqual(REFUSED);
        expect(await zipOutcome(zip.subarray(0, cut % zip.length))).toEqual(REFUSED);
      },
    );
    await fc.assert(property, SEEDED);
  });

  test("a zip file with a changed byte is refused, or read as before", async () => {
    const property = fc.asyncProperty(fc.nat(), async (place) => {
      const zip = zipped(CLAUDE);
      zip.writeUInt8(zip.readUInt8(place % zip.length) ^ 4, place % zip.length);
      expect([REFUSED, read(CLAUDE)]).toContainEqual(await zipOutcome(zip));
    });
    await fc.assert(property, SEEDED);
  });

  test("any value in any field is read or refused, and never crashes", () => {
    const property = fc.property(
      fc.constantFrom<unknown>(CHATGPT, CLAUDE),
      fc.integer({ min: 1, max: 130 }),
      fc.jsonValue(),
      (sample, place, odd) => {
        let seen = 0;
        const text = JSON.stringify(sample, (_, value) => (seen++ === place ? odd : value));
        const result = outcome(() => readText(text)) as { code?: string; turns?: unknown };
        expect(result.turns ? "read" : result.code).toMatch(/^(read|bad-input)$/);
      },
    );
    fc.assert(property, seeded(9, 300));
  });
});
