import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { messageOf } from "../../base/core/errors.ts";

export interface LineFault {
  line: number;
  problem: string;
}

const MOST_ALIASES = 100;
const YES = /^(y|yes|on|true)$/i;
const NO = /^(n|no|off|false)$/i;
const GROUPED_DIGITS = /^\d+$|^\d{1,3}([,_ ]\d{3})+$/;
/** Text copied from a web page has these. They look like spaces, so the parser's own message would baffle. */
const NO_BREAK_SPACE_AS_SYNTAX = /^[ -]*(?:[\w-]+:)?\u00a0/m;

/** Reads YAML that a person wrote. A fault names its line and what belongs there. */
export function readYaml<Value>(text: string, schema: z.ZodType<Value>): { value: Value } | LineFault {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const [syntax] = document.errors;
  const unbreaking = syntax ? text.search(NO_BREAK_SPACE_AS_SYNTAX) : -1;
  if (unbreaking >= 0)
    return { line: lineAt(unbreaking), problem: "a no-break space stands where a plain space must be typed" };
  if (syntax) return { line: lineAt(syntax.pos[0]), problem: `this is not valid YAML (${syntax.message})` };
  try {
    let parsed = schema.safeParse(document.toJS({ maxAliasCount: MOST_ALIASES }));
    if (!parsed.success && parsed.error.issues.filter((issue) => respell(document, issue)).length > 0) {
      parsed = schema.safeParse(document.toJS({ maxAliasCount: MOST_ALIASES }));
    }
    if (parsed.success) return { value: parsed.data };
    const { issues } = parsed.error;
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
    return issue
      ? { line: lineAt(offsetOf(document, issue)), problem: explain(document, issue) }
      : { line: 1, problem: "this is not what Carrel expects" };
  } catch (error) {
    return { line: 1, problem: `its aliases cannot be followed (${messageOf(error)})` };
  }
}

/** People write `yes` for true and `400,000` for a number. Where the schema leaves no doubt, that is what is read. */
function respell(document: Document, issue: z.core.$ZodIssue): boolean {
  const node = document.getIn(issue.path, true);
  if (issue.code !== "invalid_type" || !isScalar(node)) return false;
  const written = node.source ?? String(node.value);
  if (issue.expected === "boolean" && (YES.test(written) || NO.test(written))) node.value = YES.test(written);
  else if (issue.expected === "number" && GROUPED_DIGITS.test(written))
    node.value = Number(written.replace(/\D/g, ""));
  else if (issue.expected === "string" && node.value !== null) node.value = written;
  else return false;
  return true;
}

function offsetOf(document: Document, issue: z.core.$ZodIssue): number {
  const path = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  for (let depth = path.length; depth > 0; depth--) {
    const parent = document.getIn(path.slice(0, depth - 1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path[depth - 1])?.key
      : document.getIn(path.slice(0, depth), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}

const KINDS: Record<string, string> = {
  boolean: "true or false",
  number: "a number",
  int: "a whole number",
  string: "text",
  array: "a list",
  object: "a set of `name: value` lines",
  record: "a set of `name: value` lines",
};

function explain(document: Document, issue: z.core.$ZodIssue): string {
  const place = issue.path.join(".") || "the file";
  if (issue.code === "unrecognized_keys") return `${issue.keys[0]} is not a setting that ${place} can have`;
  if (issue.path.length > 0 && !document.hasIn(issue.path)) return `${place} is missing`;
  switch (issue.code) {
    case "invalid_type":
      return `${place} must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `${place} must be one of: ${issue.values.join(", ")}`;
    case "invalid_key":
      return `the name ${place} ${issue.issues[0]?.message}`;
    case "too_small":
      return issue.origin === "number"
        ? `${place} must be at least ${issue.minimum}`
        : `${place} must not be empty`;
    case "too_big":
      return `${place} must be at most ${issue.maximum}`;
    default:
      return `${place} ${issue.message}`;
  }
}
