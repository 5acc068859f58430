import { z } from "zod";
import { decodeText } from "../../../base/core/decode.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { timestamp } from "../../../base/core/machine.ts";
import type { PastTurn } from "./history.ts";

const Label = z.union([z.string().min(1).max(500), z.number().transform(String)]);
/** Names that look alike are one name, so a stray space or a decomposed accent splits no conversation. */
const Name = Label.transform((name) => name.trim().normalize("NFC")).pipe(z.string().min(1));
/** A number is seconds since 1970, or milliseconds where seconds would be absurd. Text is kept as it is stated. */
const Time = z.union([
  z.string().min(1).max(500),
  z
    .number()
    .min(0)
    .max(1e14)
    .transform((since) => timestamp(new Date(since < 1e11 ? since * 1000 : since))),
]);
const Line = z.object({
  id: Label,
  conversation: Name,
  actor: Name,
  at: Time,
  text: z.string(),
  kind: z.enum(["person", "agent"]).optional(),
});
/** Where a line has no `kind`, these names are taken for a model's. */
const MODEL_NAMES = /^(assistant|model|bot|ai|system|tool|chatgpt|gpt-.*)$/i;
type Line = z.infer<typeof Line>;

/** The whole file is read before anything is recorded, so a fault in it imports nothing. */
export function readLines(name: string, bytes: Buffer): PastTurn[] {
  const fault = (where: string, problem: string): CarrelError =>
    new CarrelError(
      "bad-input",
      `${name}${where}: ${problem}.`,
      "Each line must be JSON with id, conversation, actor, at and text. Nothing was imported.",
    );
  const text = decodeText(bytes)?.text;
  if (!text?.trim()) throw fault("", "the file is empty, or is not text");
  if (text.trimStart().startsWith("["))
    throw fault("", "this is one JSON array, and not one turn on each line");
  const lines = new Map<string, Line>();
  for (const [index, written] of text.split(/\r\n|\r|\n/).entries()) {
    if (!written.trim()) continue;
    const where = `, line ${index + 1}`;
    let json: unknown;
    try {
      json = JSON.parse(written);
    } catch {
      throw fault(where, "this is not JSON");
    }
    const line = Line.safeParse(json);
    if (!line.success)
      throw fault(
        where,
        `${String(line.error.issues[0]?.path[0] ?? "every field")} is missing, or is not text`,
      );
    if (Buffer.byteLength(line.data.text) > LIMITS.messageBytes)
      throw fault(where, `the text is over the limit of ${inMib(LIMITS.messageBytes)}`);
    const key = JSON.stringify([line.data.conversation, line.data.id]);
    if ((lines.get(key)?.text ?? line.data.text) !== line.data.text)
      throw fault(where, "an earlier turn of this conversation has the same id");
    lines.set(key, line.data);
  }
  return [...lines.values()].map(turnOf);
}

function turnOf({ id, conversation, actor: name, at, text, kind }: Line): PastTurn {
  const actor = { kind: kind ?? (MODEL_NAMES.test(name) ? "agent" : "person"), name, id: null };
  return { conversation, title: conversation, id, actor, said: at, text };
}
