import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Range } from "./ranges.ts";

/** What stands on the record in the place of a key. */
export const SECRET_MARKER = "[secret removed]";
const REDACTED = "[redacted]";
/** Anything shorter is a word, such as the dummy key "ollama". */
const SHORTEST_KEY = 16;

/** Secretlint's rules that are left out: they want a file on disk, obey comments, or misjudge where a secret ends. `SHAPES` covers them. */
const UNSUITED = /-(?:aws|gcp|basicauth|database-connection-string|filter-comments)$/;
const SECRETLINT = rules.filter(({ meta }) => !UNSUITED.test(meta.id));
type RuleContext = Parameters<(typeof rules)[number]["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<(typeof rules)[number]["create"]>["file"]>>[0];

/** A character of a token. Text that was escaped for Markdown may have a backslash before `_` or `-`. */
const PART = String.raw`(?:[\w-]|\\[_-])`;
const NOT_IN_A_DOI = String.raw`(?<!\b10\.\d{4,9}/\S{0,200})`;
/** In a pasted log or address, one of these parts a key from the word before it, though it ends in a letter or digit. */
const ESCAPE = /\\[nrt]|%[0-9A-F]{2}/;
const PLACEHOLDER = String.raw`(?:password|passwd|x+|\*+|[<{$][^@]*)@`;
/** Words joined by underscores are a name in a program, and no key. */
const NOT_AN_IDENTIFIER = String.raw`(?!(?:[a-z\d]{1,14}_){2,}[a-z\d]{1,14}\b)`;
const TOKENS = [
  String.raw`gh[pousr]\\?_${PART}{20,}(?:\.${PART}{8,})*`,
  String.raw`(?:github\\?_pat\\?_|glpat-|sk-(?:ant|proj|svcacct|admin|or)-|xox[abeprs]-)${PART}{20,}`,
  // One long run of letters and digits tells a key from a hyphenated phrase.
  String.raw`sk-${NOT_IN_A_DOI}(?=${PART}{0,200}?(?=[a-z]{0,15}[A-Z\d])[A-Za-z\d]{16})${PART}{20,}`,
  String.raw`(?:hf|npm|gsk|[sr]k\\?_live)\\?_[A-Za-z0-9]{24,}|(?:xai|pplx)-[A-Za-z0-9]{40,}`,
  // A digit tells it from a peptide.
  String.raw`(?:AKIA|ASIA)(?=[A-Z]{0,15}\d)[A-Z0-9]{16}(?![A-Za-z0-9])`,
  `AIza${PART}{35}`,
  String.raw`ya29\.${PART}{20,}(?:\.${PART}{8,})*`,
  String.raw`(?<![_-])eyJ${PART}{8,}\.eyJ${PART}{8,}\.${PART}{8,}`,
];
const KEY_NAME = String.raw`(?:api|access|secret|auth|bot|private)(?:\\?[_ -])?(?:key|token)|[a-z]\\?_(?:token|secret)`;

/**
 * Secretlint's patterns want a key's exact length, so these add the keys that Carrel's users hold, even when cut short,
 * and keys that are known only by what stands before them. The group, if there is one, is the secret.
 */
const SHAPES = [
  new RegExp(`(?:(?<![A-Za-z0-9])|(?<=${ESCAPE.source}))(?:${TOKENS.join("|")})`, "dg"),
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:(?!-----)[\s\S])*-----END [A-Z ]+-----|(?:(?:[\s>]|\\n)*[A-Za-z0-9+/=]{16,})*)/dg,
  new RegExp(String.raw`://[^\s/:@]{1,100}:(?!\d+[?#]|${PLACEHOLDER})([^\s/@[\]]{1,200})@`, "dgi"),
  /[A-Z]_KEY=["']?(?=[A-Za-z]{0,60}\d)([A-Za-z\d]{32,})/dg,
  new RegExp(
    String.raw`(?:(?:${KEY_NAME})["']?[ \t]{0,3}[:=]|authorization["']?:[ "']{0,3}(?:bearer|token|basic) )[ \t"']{0,4}(?!10\.\d{4})${NOT_AN_IDENTIFIER}(?=[a-z_+/-]{0,60}\d)([\w+/-]{20,}=*)`,
    "dgi",
  ),
];

function bySecretlint(text: string): Range[] {
  // Its patterns want no letter before a key, but Chinese sets none apart with a space.
  const content = text
    .replace(/[\u0080-\uffff]/g, " ")
    .replace(new RegExp(ESCAPE, "g"), ({ length }) => " ".repeat(length));
  const found: Range[] = [];
  // Its own runner is asynchronous, and keeps a profile of every text. A rule needs no more than this.
  const context = {
    createTranslator: () => () => "",
    report: ({ range: [from, to] }: { range: [number, number] }) => found.push({ from, to }),
  } as unknown as RuleContext;
  for (const rule of SECRETLINT) rule.create(context, {}).file?.({ content, filePath: "text" } as Source);
  return found.filter(({ from, to }) => to - from >= 20);
}

/** A short value is matched only as a whole word, or a dummy key such as "x" would shred the text. */
function literal(value: string): RegExp {
  const source = value.replace(/[!-/:-@[-`{-~]/g, (mark) => `\\\\?\\${mark}`);
  return new RegExp(value.length < 8 ? `(?<![A-Za-z0-9])${source}(?![A-Za-z0-9])` : source, "dg");
}

/** Where the known values are, and whatever has the shape of a key, a token or a password in an address. In order, with overlaps joined. */
function secretsIn(text: string, known: string[]): Range[] {
  const matched = [...known.map(literal), ...SHAPES].flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ indices }) => {
      const [from, to] = indices?.[1] ?? indices?.[0] ?? [0, 0];
      return { from, to };
    }),
  );
  const apart: Range[] = [];
  for (const range of matched.concat(bySecretlint(text)).sort((a, b) => a.from - b.from)) {
    const last = apart.at(-1);
    if (last && range.from <= last.to) last.to = Math.max(last.to, range.to);
    else apart.push(range);
  }
  return apart;
}

function replaced(text: string, secrets: Range[], marker: string): string {
  const kept = secrets.map(({ from }, place) => text.slice(secrets[place - 1]?.to ?? 0, from));
  return [...kept, text.slice(secrets.at(-1)?.to ?? 0)].join(marker);
}

/** For text on its way out: to a forge, a log or a model. `secrets` are values to remove whatever their shape. */
export function redact(text: string, secrets: string[]): string {
  const known = secrets
    .flatMap((secret) => [secret.trim(), ...secret.split(/\r?\n/).filter((line) => /^\S{16,}$/.test(line))])
    .filter((value) => value.length >= 4 && !REDACTED.includes(value));
  return replaced(text, secretsIn(text, known), REDACTED);
}

/** For text on its way in, before it is recorded or sent. `removed` counts the different secrets. */
export function withoutSecrets(text: string, secrets: string[] = []): { text: string; removed: number } {
  const known = secrets.filter((value) => value.length >= SHORTEST_KEY);
  const found = secretsIn(text, known);
  return {
    text: replaced(text, found, SECRET_MARKER),
    removed: new Set(found.map(({ from, to }) => text.slice(from, to))).size,
  };
}
