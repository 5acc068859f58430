/** What reference managers have added to BibTeX. */

const ACCENTS: Record<string, string> = {
  "`": "\u0300",
  "'": "\u0301",
  "^": "\u0302",
  "~": "\u0303",
  '"': "\u0308",
  v: "\u030c",
  c: "\u0327",
};

/** Citation.js takes a name that starts with an accent's command for a particle, like “van”. */
export function withAccents(tex: string): string {
  return tex.replace(
    /\{\\([`'^~"]|[vc](?=\{))(?:\{(\p{L})\}|(\p{L}))\}/gu,
    (_, accent: string, braced?: string, bare?: string) => `${braced ?? bare}${ACCENTS[accent]}`.normalize(),
  );
}

/** Commands that only set type or guide sorting. Citation.js would keep their names as words. */
export function withoutLayout(tex: string): string {
  return tex
    .replace(/\{\\noop(?:sort)?\{[^{}]*\}\}|\\noop(?:sort)?\{[^{}]*\}/g, "")
    .replace(
      /\\(?:mbox|hbox|text|textrm|textnormal|mathrm|NoCaseChange)\s*(?=\{)|\\(?:protect|relax)\b\s*/g,
      "",
    );
}

/** A `file` field lists `title:path:type`, or bare paths, with semicolons between. A backslash escapes either sign. */
export function pathsIn(field: string): string[] {
  const unescaped = withAccents(field)
    .replace(/\$\\backslash\$/g, "\\")
    .replace(/\{\\([_&%#$])\}/g, "$1")
    .replace(/\s*\n\s*/g, " ");
  return unescaped.split(/(?<!\\);/).flatMap((one) => {
    const parts = one.split(/(?<!\\|(?:^|:)[A-Za-z](?=:[/\\])|(?:^|:)(?:https?|file)(?=:\/\/)):/);
    const path = parts.length >= 3 ? parts[1] : parts.findLast((part) => /\.\w+$/.test(part));
    return path?.replace(/\\([\\:;_&%#${}])/g, "$1").normalize() || [];
  });
}

/** The groups of each key, as older JabRef and Better BibTeX list them at the end of a file. */
export function groupsIn(text: string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  const tree = /@comment\{jabref-meta: group(?:stree|ing):([^}]*)\}/i.exec(text)?.[1] ?? "";
  for (const [, members = ""] of tree.replaceAll("\n", "").matchAll(/\d+ ExplicitGroup:(.*?)(?<!\\);/g)) {
    const [name = "", , ...keys] = members.split("\\;");
    for (const key of keys.filter(Boolean)) groups.set(key, [...(groups.get(key) ?? []), name]);
  }
  return groups;
}
