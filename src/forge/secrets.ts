const REDACTED = "[redacted]";

/** A character of a token. Text that was escaped for Markdown may have a backslash before `_` or `-`. */
const PART = String.raw`(?:[\w-]|\\[_-])`;

const SHAPES = [
  String.raw`gh[pousr]\\?_${PART}{20,}(?:\.${PART}{8,})*`,
  String.raw`(?:github\\?_pat\\?_|glpat-|sk-ant-|sk-proj-|sk-or-|xox[abeprs]-)${PART}{20,}`,
  // A capital or a run of digits tells a key from a hyphenated phrase.
  String.raw`sk-(?=${PART}{0,200}(?:[A-Z]|\d{3}))${PART}{20,}`,
  String.raw`(?:hf|npm)\\?_[A-Za-z0-9]{30,}`,
  "(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",
  `AIza${PART}{35}`,
  String.raw`(?<![_-])eyJ${PART}{8,}\.eyJ${PART}{8,}\.${PART}{8,}`,
];
const TOKEN = new RegExp(`(?<![A-Za-z0-9])(?:${SHAPES.join("|")})`, "g");
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:(?!-----)[\s\S])*-----END [A-Z ]+-----|(?:(?:[\s>]|\\n)*[A-Za-z0-9+/=]{16,})*)/g;
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@[\]]+(?=@)/g;

/** A short value is matched only as a whole word, or a dummy key such as "x" would shred the text. */
function literal(value: string): RegExp {
  const source = value.replace(/[!-/:-@[-`{-~]/g, (mark) => `\\\\?\\${mark}`);
  return new RegExp(value.length < 8 ? `(?<![A-Za-z0-9])${source}(?![A-Za-z0-9])` : source, "g");
}

/** Removes the given values, and whatever has the shape of a key, a token or a password in an address. */
export function redact(text: string, secrets: string[]): string {
  return secrets
    .flatMap((secret) => [secret.trim(), ...secret.split(/\r?\n/).filter((line) => /^\S{16,}$/.test(line))])
    .filter((value) => value.length >= 4 && !REDACTED.includes(value))
    .sort((a, b) => b.length - a.length)
    .reduce((rest, value) => rest.replace(literal(value), REDACTED), text)
    .replace(PRIVATE_KEY, REDACTED)
    .replace(TOKEN, REDACTED)
    .replace(URL_PASSWORD, REDACTED);
}
