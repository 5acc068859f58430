/** One word for a POSIX shell. Anything that a page or a terminal might change on the way is written in octal. */
export function forShell(word: string): string {
  if (/^[\w./-]+$/.test(word)) return word;
  if (/^[\p{L}\p{M}\p{N}_./,()'+ -]+$/u.test(word) && !word.includes("  "))
    return `'${word.replaceAll("'", "'\\''")}'`;
  return inOctal(word, /[^A-Za-z0-9/]/gu);
}

/** A shell word in which the characters that match cannot be read. */
export function inOctal(word: string, hidden: RegExp): string {
  const octal = (character: string): string =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"$(printf '${word.replace(hidden, octal)}')"`;
}

/** The line that puts one file back as a commit has it. With `folder`, it works from anywhere. */
export function restoringCommand(
  commit: string,
  path: string,
  { folder, quote = forShell }: { folder?: string; quote?: typeof forShell } = {},
): string {
  const place = folder ? ` -C ${quote(folder)}` : "";
  // Git would read these as a pattern, and overwrite other files too.
  const literal = /[*?[\\]/.test(path) ? " --literal-pathspecs" : "";
  return `git${place}${literal} checkout ${commit} -- ${quote(path)}`;
}
