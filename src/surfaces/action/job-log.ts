import { redact } from "../../base/core/secrets.ts";

/** The runner obeys a line that starts with `::`, and `##[` anywhere in one. Others' words must do neither. */
function inert(message: string, secrets: string[]): string[] {
  return redact(message, secrets)
    .replaceAll("##[", "## [")
    .split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/);
}

export function logLines(message: string, secrets: string[]): string {
  return inert(message, secrets)
    .map((line) => `carrel: ${line}\n`)
    .join("");
}

/** A message that GitHub shows on the run's summary page. */
export function annotation(
  level: "error" | "warning" | "notice",
  message: string,
  secrets: string[],
): string {
  const lines = inert(message, secrets).map((line) => line.replaceAll("%", "%25"));
  return `::${level} title=Carrel::${lines.join("%0A")}\n`;
}
