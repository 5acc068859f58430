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

/** A `file` field lists `title:path:type`, or bare paths, with semicolons between. A backslash escapes either sign. */
export function pathsIn(field: string): string[] {
  const unescaped = field
    .replace(/\$\\backslash\$/g, "\\")
    .replace(
      /\{\\([`'^~"vc])\{(\p{L})\}\}/gu,
      (_, accent: string, letter: string) => letter + ACCENTS[accent],
    )
    .replace(/\{\\([_&%#$])\}/g, "$1")
    .replace(/\s*\n\s*/g, " ");
  return unescaped.split(/(?<!\\);/).flatMap((one) => {
    const parts = one.split(/(?<!\\|(?:^|:)[A-Za-z](?=:[/\\])|https?|file):/);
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
