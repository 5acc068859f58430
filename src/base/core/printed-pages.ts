const FIELD = /^---\n(?:.+\n){0,20}?printed-pages: "(.*)"\n/;

/** As `1=i 2=ii 3=417`: each sheet whose printed number does not follow from the one before. Empty if all do. */
export function describePrintedPages(printed: string[]): string {
  const shown = printed.map((label, at) => label || `${at + 1}`);
  return shown
    .flatMap((label, at) => (label === counted(shown[at - 1] ?? "0", 1) ? [] : `${at + 1}=${label}`))
    .join(" ");
}

export function hasPrintedPages(accessCopy: Buffer): boolean {
  return FIELD.test(headOf(accessCopy));
}

function headOf(accessCopy: Buffer): string {
  return accessCopy.toString("utf8", 0, accessCopy.indexOf("\n---\n") + 1);
}

/** The number printed on a sheet, by the front matter of its access copy. Where that is silent, the sheet's own. */
export function printedPage(accessCopy: Buffer, sheet: number): string {
  const entries = (FIELD.exec(headOf(accessCopy))?.[1] ?? "").split(" ").map((entry) => entry.split("="));
  const [from = "1", label = "1"] = entries.findLast(([at]) => at && Number(at) <= sheet) ?? [];
  return Number(from) === sheet ? label : (counted(label, sheet - Number(from)) ?? label);
}

function counted(label: string, onward: number): string | null {
  const [, prefix, digits] = /^(.*?)(\d+)$/.exec(label) ?? [];
  return digits ? `${prefix}${Number(digits) + onward}` : null;
}
