type Json = Record<string, unknown>;

export function gpt(role: string, parts: unknown[], more: Json = {}): Json {
  return {
    author: { role },
    create_time: 1709287200.123456,
    recipient: "all",
    content: { content_type: "text", parts },
    metadata: {},
    ...more,
  };
}

/** Messages m0, m1 and so on in one line under an empty root, with `forks` as further nodes. */
export function gptConversation(id: string, title: string | null, messages: Json[], forks: Json = {}): Json {
  const line = messages.map((message, place) => [
    `m${place}`,
    { parent: place ? `m${place - 1}` : "root", message },
  ]);
  const mapping = { ...forks, ...Object.fromEntries(line.reverse()), root: { parent: null, message: null } };
  return {
    conversation_id: id,
    title,
    current_node: messages.length ? `m${messages.length - 1}` : "root",
    mapping,
  };
}

export function claude(uuid: string, sender: string, text: string, more: Json = {}): Json {
  return {
    uuid,
    sender,
    created_at: "2025-05-06T07:08:09.101112+02:00",
    text,
    content: [{ type: "text", text }],
    ...more,
  };
}

const [CITED, UNKNOWN] = ["\ue200cite\ue202turn0search0\ue201", "\ue200filecite\ue202turn0file0\ue201"];

export const CHATGPT = [
  gptConversation(
    "g1",
    "Bees in Zürich",
    [
      gpt("system", [""], { create_time: null }),
      gpt("user", ["I keep bees."], { metadata: { is_visually_hidden_from_conversation: true } }),
      gpt("user", [], {
        content: {
          content_type: "multimodal_text",
          parts: [{ content_type: "image_asset_pointer" }, "Is this a drone?"],
        },
        metadata: { attachments: [{ mime_type: "image/png" }, { mime_type: "application/pdf" }] },
      }),
      gpt("assistant", [], { content: { content_type: "thoughts", thoughts: [] } }),
      gpt("assistant", [], { recipient: "web.run", content: { content_type: "code", text: "search()" } }),
      gpt("tool", ["Ten results"]),
      gpt("assistant", [`Yes, by its eyes. ${CITED}${UNKNOWN}`], {
        create_time: null,
        metadata: {
          model_slug: "gpt-4o",
          content_references: [{ matched_text: CITED, alt: "([Bees](https://example.org))" }],
        },
      }),
      gpt("user", [
        { content_type: "audio_transcription", text: "Thank you" },
        { content_type: "audio_asset_pointer" },
      ]),
    ],
    { fork: { parent: "m2", message: gpt("assistant", ["A wasp."]) } },
  ),
  gptConversation("g2", null, []),
];

const ROOT = "00000000-0000-4000-8000-000000000000";

export const CLAUDE = [
  {
    uuid: "k1",
    name: "Café ledgers",
    chat_messages: [
      claude("a", "human", "Date this ledger.", {
        parent_message_uuid: ROOT,
        attachments: [{ file_name: "ledger.txt", extracted_content: "Flour, 2s" }],
        files: [{ file_name: "ledger.txt" }, { file_name: "page.JPG" }],
      }),
      claude("b", "assistant", "A first try.", { parent_message_uuid: "a" }),
      claude("c", "assistant", "Hmm. About 1840.", {
        parent_message_uuid: "a",
        content: [
          { type: "thinking", thinking: "Hmm." },
          { type: "tool_use", name: "artifacts", input: {} },
          { type: "tool_result", content: [] },
          { type: "text", text: "About 1840." },
        ],
      }),
    ],
  },
  { uuid: "k2", name: "", chat_messages: [claude("d", "human", "An older shape", { content: undefined })] },
];
