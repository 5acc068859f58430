import { one } from "../../browser/dom.ts";
import { closePanel, coversThePage } from "./panel.ts";

/** A longer address might be refused by the server. */
const MOST_ADDRESS_CHARACTERS = 8000;

/** While words are selected in the PDF or the text, a button puts them in the message box. */
export function startAsking(
  reader: HTMLElement,
  labels: Record<string, string>,
  say: (words: string) => void,
  signal: AbortSignal,
): void {
  const [button, views] = [one(".ask", reader), one(".views", reader)];
  let message = "";
  const look = (): void => {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    const words = range && views.contains(range.commonAncestorContainer) ? wordsIn(range, views) : "";
    button.hidden = !words;
    if (!range || !words) return;
    const [first, last] = [range.startContainer, range.endContainer].map((node) => pageOf(node, labels));
    const pages = first && last && first !== last ? `, pp. ${first}-${last}` : first ? `, p. ${first}` : "";
    message = `About this passage of ${reader.dataset.name}${pages}:\n\n> ${words}\n\n`;
  };
  document.addEventListener("selectionchange", look, { signal });
  // A press would otherwise end the selection, and hide the button before it was let go.
  button.addEventListener("pointerdown", (event) => event.preventDefault());
  button.addEventListener("click", () => {
    const hasBox = document.querySelector("#composer") !== null;
    if (hasBox && coversThePage()) closePanel();
    const offer = new CustomEvent("carrel:offer", { detail: message, cancelable: true });
    if (!document.dispatchEvent(offer)) return;
    const address = `/?ask=${encodeURIComponent(message)}`;
    if (address.length <= MOST_ADDRESS_CHARACTERS) location.assign(address);
    else say("That is too much to quote in a question. Select fewer words.");
  });
}

/** On one line, with ligatures undone and broken words joined, and without Carrel's own page marks and links. */
function wordsIn(range: Range, views: HTMLElement): string {
  const copy = range.cloneContents();
  for (const own of copy.querySelectorAll(".folio, .pager, .onward, .ask, annotation, .annotationLayer"))
    own.remove();
  for (const end of copy.querySelectorAll("br, td, th, .page")) end.after("\n");
  // The access copy has settled which words keep their hyphens.
  const text = one(".text-view", views).textContent.toLowerCase();
  return (copy.textContent ?? "")
    .replace(/(\p{L}+)[-\u00ad‐]\n(\p{Ll}+)/gu, (_, head: string, tail: string) =>
      text.includes(`${head}-${tail}`.toLowerCase()) ? `${head}-${tail}` : head + tail,
    )
    .replace(/-\n/g, "-")
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"))
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** As printed. */
function pageOf(node: Node, labels: Record<string, string>): string | undefined {
  const element = node instanceof Element ? node : node.parentElement;
  const sheet = element?.closest<HTMLElement>("[data-page-number]")?.dataset.pageNumber;
  if (sheet) return labels[sheet] ?? sheet;
  const text = element?.closest<HTMLElement>(".text-view");
  const folio = [...(text?.querySelectorAll<HTMLElement>(".folio") ?? [])].findLast(
    (one) => one.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return (folio ?? text)?.dataset.page;
}
