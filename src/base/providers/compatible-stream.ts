import { z } from "zod";

const Fields = z.record(z.string(), z.unknown());
type Fields = z.infer<typeof Fields>;

/** Streamed a piece at a time, so two equal pieces are both meant. */
const PROSE = /^(?:content|arguments|text|summary|refusal|thinking|reasoning(?:_content|_text)?)$/;
/** Sent once, or repeated in each chunk. */
const IDENTITY = /^(?:role|id|type|name|format)$/;

/**
 * Adds one streamed delta to the message so far. It knows no vendor's fields, so signatures and reasoning under any
 * name come out whole, and can be sent back with the tool calls that need them.
 */
export function mergeDelta(whole: Fields, delta: Fields): void {
  for (const [key, piece] of Object.entries(delta)) {
    if (piece === null || piece === "") continue;
    const known = Object.hasOwn(whole, key) ? whole[key] : undefined;
    if (Array.isArray(piece)) {
      const items = Array.isArray(known) ? known : [];
      for (const item of piece) mergeItem(items, item, key === "tool_calls");
      if (items.length > 0) whole[key] = items;
    } else if (isFields(known) && isFields(piece)) mergeDelta(known, piece);
    else if (typeof known !== "string" || typeof piece !== "string") whole[key] = piece;
    else if (PROSE.test(key) || (!IDENTITY.test(key) && known !== piece)) whole[key] = known + piece;
  }
}

/** Some servers give every item the same index, or none. A new id or type then marks a new item. */
function mergeItem(items: unknown[], item: unknown, isCall: boolean): void {
  if (!isFields(item)) return void items.push(item);
  const open = items.filter(isFields).findLast(({ index }) => (index ?? 0) === (item.index ?? 0));
  const isAnother = ["id", "type"].some((key) => open?.[key] && item[key] && open[key] !== item[key]);
  const continues = isCall || "signature" in item || Object.keys(item).some((key) => PROSE.test(key));
  if (open && continues && !isAnother) mergeDelta(open, item);
  else items.push(item);
}

function isFields(value: unknown): value is Fields {
  return Fields.safeParse(value).success;
}

/** Reasoning begins a line. A tag in mid-line or in a block of code is being talked about. */
const THINKING =
  /^[ \t]*(?<fence>\x60{3,}|~{3,})[\s\S]*?(?:^[ \t]*\k<fence>|(?![\s\S]))|^[ \t]*<(?<tag>think(?:ing)?)>[\s\S]*?(?:<\/\k<tag>>\s*|(?![\s\S]))/gm;
/** The model's chat template wrote the opening tag, so only the closing one is there, and it ends a paragraph. */
const OPENED_BY_TEMPLATE = /^(?:(?!<think>)[\s\S])*?(?:(?<=^|\n)<\/think>|<\/think>(?=\n\n))\s*/;

/** A local model's answer, without the reasoning that its server left in the text. */
export function withoutThinking(content: string): string {
  const rest = content.replace(THINKING, (found, fence?: string) => (fence ? found : ""));
  const [opening = ""] = OPENED_BY_TEMPLATE.exec(rest) ?? [];
  const endsInCode = opening.split(/^[ \t]*(?:\x60{3,}|~{3,})/m).length % 2 === 0;
  const answer = endsInCode ? rest : rest.slice(opening.length);
  return answer === content ? content : answer.trimStart();
}
