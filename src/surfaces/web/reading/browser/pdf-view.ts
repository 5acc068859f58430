// The viewer takes PDF.js from a global, which this first import sets.
import { AnnotationEditorType, AnnotationMode, type PDFDocumentProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { EventBus, PDFViewer } from "pdfjs-dist/legacy/web/pdf_viewer.mjs";
import { boxOfMarks, mark, scrollToMarks } from "./marks.ts";
import { isFound, matchOn, type QuotedPage, type Stretch } from "./matching.ts";
import { openPdf } from "./pdf-file.ts";

/** Below this scale, as on a phone, print is too small to read. */
const LEGIBLE = 0.7;
const FIT = "page-width";

/** A PDF on the screen. PDF.js draws only the pages in view, and keeps a few more. */
export class PdfView {
  readonly #document: PDFDocumentProxy;
  readonly #container: HTMLDivElement;
  readonly #done: AbortSignal;
  readonly #events = new EventBus();
  #viewer: PDFViewer | undefined;
  #highlights = new Map<number, Stretch[]>();
  /** The page to whose highlight the view is to scroll, once that is drawn. */
  #awaited: number | undefined;

  private constructor(document: PDFDocumentProxy, container: HTMLDivElement, done: AbortSignal) {
    [this.#document, this.#container, this.#done] = [document, container, done];
  }

  static async open(url: string, container: HTMLDivElement, done: AbortSignal): Promise<PdfView> {
    return new PdfView(await openPdf(url, done), container, done);
  }

  get sheets(): number {
    return this.#document.numPages;
  }

  get sheet(): number {
    return this.#viewer?.currentPageNumber ?? 1;
  }

  /** Looks for a quotation, and highlights it only if nearly all of it is there. */
  async find(quoted: QuotedPage[]): Promise<"found" | "missing" | "picture"> {
    const layers = await Promise.all(quoted.map(({ sheet }) => this.#textOf(sheet)));
    const matches = quoted.map((page, at) => ({ sheet: page.sheet, ...matchOn(layers[at] ?? "", page) }));
    if (!isFound(matches)) return layers.some((layer) => !layer.trim()) ? "picture" : "missing";
    const placed = matches.filter(({ found }) => found > 0);
    this.#highlights = new Map(placed.map(({ sheet, stretches }) => [sheet, stretches]));
    return "found";
  }

  /** The container must be showing, so that it has a width. */
  async draw(sheet: number, onTurn: () => void, onTrouble: (sheet: number) => void): Promise<void> {
    if (this.#viewer || this.#done.aborted) return;
    const options = {
      container: this.#container,
      eventBus: this.#events,
      abortSignal: this.#done,
      annotationMode: AnnotationMode.ENABLE,
      annotationEditorMode: AnnotationEditorType.DISABLE,
      enableAutoLinking: false,
      enableSelectionRendering: false,
      removePageBorders: true,
    };
    const viewer = new PDFViewer(options);
    this.#viewer = viewer;
    this.#events.on("pagechanging", onTurn);
    this.#events.on("textlayerrendered", ({ pageNumber }: { pageNumber: number }) =>
      this.#highlight(pageNumber),
    );
    this.#events.on("pagerendered", ({ pageNumber, error }: { pageNumber: number; error: unknown }) => {
      if (error) onTrouble(pageNumber);
    });
    const laidOut = new Promise((resolve) => this.#events.on("pagesinit", resolve));
    viewer.setDocument(this.#document);
    const resizing = new ResizeObserver(() => {
      if (this.#container.clientWidth > 0 && viewer.currentScaleValue === FIT) this.fit();
    });
    this.#done.addEventListener("abort", () => {
      resizing.disconnect();
      // Its types do not say so, but null is how a viewer is told to let its pages go.
      viewer.setDocument(null as unknown as PDFDocumentProxy);
    });
    await Promise.race([laidOut, viewer.pagesPromise]);
    this.turnTo(sheet);
    this.fit();
    this.toQuotation();
    resizing.observe(this.#container);
  }

  turnTo(sheet: number): void {
    this.#awaited = undefined;
    if (this.#viewer) this.#viewer.currentPageNumber = Math.min(this.sheets, Math.max(1, sheet));
  }

  zoom(steps: number): void {
    this.#viewer?.updateScale({ steps });
  }

  fit(): void {
    if (this.#viewer) this.#viewer.currentScaleValue = FIT;
  }

  toQuotation(): void {
    const [sheet] = this.#highlights.keys();
    if (sheet === undefined) return;
    this.turnTo(sheet);
    this.#awaited = sheet;
    this.#highlight(sheet);
  }

  /** Asked for as the viewer asks, so that the offsets are those of its spans. */
  async #textOf(sheet: number): Promise<string> {
    if (sheet > this.sheets) return "";
    const page = await this.#document.getPage(sheet);
    const reader = page
      .streamTextContent({ includeMarkedContent: true, disableNormalization: true })
      .getReader();
    let text = "";
    for (let read = await reader.read(); !read.done; read = await reader.read())
      for (const item of read.value.items) text += item.str ?? "";
    return text;
  }

  #highlight(sheet: number): void {
    const stretches = this.#highlights.get(sheet);
    // The viewer ends a layer with this element once all its text is there.
    const layer = this.#container.querySelector(
      `[data-page-number="${sheet}"] .textLayer:has(.endOfContent)`,
    );
    if (!stretches || !layer || !this.#viewer) return;
    mark(layer, stretches);
    const width = boxOfMarks(layer)?.width;
    if (this.#awaited !== sheet || !width) return;
    const { currentScale, currentScaleValue } = this.#viewer;
    const filling = Math.min(1.1, (0.94 * currentScale * this.#container.clientWidth) / width);
    if (currentScaleValue === FIT && currentScale < LEGIBLE && filling > 1.1 * currentScale) {
      // The page is drawn anew, which brings us here again.
      this.#viewer.currentScale = filling;
      return;
    }
    this.#awaited = undefined;
    scrollToMarks(this.#container, layer);
  }
}
