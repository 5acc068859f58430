/**
 * Reads `WORDS --since 2019 --author van Dijk`, or the same with `since=2019`. A value runs to the next option.
 * A phone turns two hyphens into a dash.
 */
export function optionsIn(
  argument: string,
  names: string[],
): { words: string; options: Record<string, string> } {
  const name = `(${names.join("|")})`;
  const marks = [
    ...argument.matchAll(new RegExp(`(?<=^|\\s)(?:(?:--|[–—])${name}(?:[\\s=]|$)|${name}=)`, "gi")),
  ];
  const options = marks.map((mark, place) => [
    (mark[1] ?? mark[2] ?? "").toLowerCase(),
    argument
      .slice(mark.index + mark[0].length, marks[place + 1]?.index)
      .trim()
      .replace(/^["“](.*)["”]$/s, "$1"),
  ]);
  return { words: argument.slice(0, marks[0]?.index).trim(), options: Object.fromEntries(options) };
}
