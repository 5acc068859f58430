/** Today's version of each reader. Raise one when its output changes: copies by an earlier one are then due a reread. */
export const EXTRACTORS = {
  pdf: "pdf/v2",
  docx: "docx/v2",
  html: "html/v2",
  epub: "epub/v2",
  markdown: "markdown/v2",
  text: "text/v2",
  latex: "latex/v1",
  jats: "jats/v2",
};

/** How many versions today's reader is ahead of this one. Below 0 for a copy that a later Carrel made. */
export function versionsBehind(extractor: string): number {
  const [format, version] = extractor.split("/v");
  const today = Object.values(EXTRACTORS).find((one) => one.startsWith(`${format}/v`));
  return today ? Number(today.split("/v")[1]) - Number(version) : 0;
}
