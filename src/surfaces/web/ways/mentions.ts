import type { ElementContent, Nodes } from "hast";
import { MODELS_PAGE } from "../../../base/providers/services.ts";
import { LOOK_UPS_ON, type Way, wayFor } from "./ways.ts";

type Piece = string | Way;

/** In these, the words are someone's own, or are a link already. */
const AS_WRITTEN = /^(blockquote|pre|a|code)$/;
/**
 * A message that was escaped as plain text still has its backticks. What stands in quotation marks is matched only so
 * that it is passed over.
 */
const MENTION = new RegExp(
  `“[^”]*”|\`(carrel [^\`]+|${LOOK_UPS_ON})\`|(${MODELS_PAGE})(?:, or set [A-Z_]+(?: or [A-Z_]+)?)?`,
  "g",
);
const MODELS: Way = { words: "the Models page", href: "/models", isPage: true };

function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: all, 1: command, 2: models, index } of text.matchAll(MENTION)) {
    const way = models ? MODELS : command && wayFor(command);
    if (!way) continue;
    pieces.push(text.slice(from, index), way);
    from = index + all.length;
  }
  return [...pieces, text.slice(from)];
}

/** "Run" and "with" were written for a command, and "in a clone" for someone at a forge. */
function fitted(before: string, way: Way, after: string): { before: string; words: string; after: string } {
  const verb = way.isPage ? "open" : "use";
  const capital = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);
  return {
    before: before
      .replace(/\b(?:[Rr]un|[Uu]se|[Ss]et) $/, (was) => `${/^[RUS]/.test(was) ? capital(verb) : verb} `)
      .replace(/\bwith $/, way.isPage ? "on " : "$&"),
    words: /^\s*$|[.!?]\s+$/.test(before) ? capital(way.words) : way.words,
    after: after.replace(/^ in (?:a clone|the library|carrel\.yml, and commit it)(?=[ .,]|$)/, ""),
  };
}

function linked(parts: (Piece | ElementContent)[]): ElementContent[] {
  const nodes: ElementContent[] = [];
  let latest = "";
  for (const [place, part] of parts.entries()) {
    const [last, next] = [nodes.at(-1), parts[place + 1]];
    if (typeof part === "string") {
      if (last?.type === "text") last.value += part;
      else if (part) nodes.push({ type: "text", value: part });
    } else if ("href" in part) {
      const isAgain = part.isPage && part.href === latest;
      latest = part.href;
      if (isAgain && last?.type === "text" && /^, [^.]* with $/.test(last.value)) {
        last.value = last.value.replace(/with $/, "there");
        continue;
      }
      // After an element, such as a bold name, the sentence is under way.
      const text = last?.type === "text" ? last.value : "";
      const lead = nodes.length > (text ? 1 : 0) ? "…" : "";
      const { before, words, after } = fitted(lead + text, part, typeof next === "string" ? next : "");
      if (last?.type === "text") last.value = before.slice(lead.length);
      if (typeof next === "string") parts[place + 1] = after;
      const children: ElementContent[] = [{ type: "text", value: words }];
      nodes.push({ type: "element", tagName: "a", properties: { href: part.href }, children });
    } else nodes.push(part);
  }
  return nodes;
}

function rewrite(node: Nodes, inText: boolean): void {
  if (node.type !== "root" && (node.type !== "element" || AS_WRITTEN.test(node.tagName))) return;
  node.children = linked(
    node.children.flatMap((child): (Piece | ElementContent)[] => {
      if (child.type === "text") return inText ? piecesOf(child.value) : [child.value];
      if (child.type !== "element") return child.type === "doctype" ? [] : [child];
      rewrite(child, inText);
      const [text] = child.tagName === "code" ? child.children : [];
      return [(text?.type === "text" && wayFor(text.value)) || child];
    }),
  );
}

/** In Carrel's own notices, each command that is named becomes a link to where the workbench does it. */
export function linkCommands(tree: Nodes): void {
  rewrite(tree, true);
}

/** A reply quotes her papers in running text, so there only what is set as code is taken for a command. */
export function linkCommandsInCode(tree: Nodes): void {
  rewrite(tree, false);
}

/** The same, for a message that is shown as plain text. */
export function inWords(message: string): string {
  const textOf = (node: ElementContent): string =>
    node.type === "element" ? node.children.map(textOf).join("") : "value" in node ? node.value : "";
  return linked(piecesOf(message)).map(textOf).join("");
}
