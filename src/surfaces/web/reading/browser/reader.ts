import { closest, one } from "../../browser/dom.ts";
import { wordsOf } from "../../browser/server.ts";
import { startAsking } from "./asking.ts";
import { scrollToMarks } from "./marks.ts";
import type { QuotedPage } from "./matching.ts";
import type { PdfView } from "./pdf-view.ts";

/** What the server says of a PDF. A sheet is a page counted from the start of the file, and its label is as printed. */
interface Wanted {
  url: string;
  sheet: number;
  labels: Record<string, string>;
  quoted: QuotedPage[] | null;
  asText: boolean;
}

const NOT_HIGHLIGHTED = {
  missing: "Carrel could not find these words on the page of the PDF. They are highlighted in its text.",
  picture:
    "This page of the PDF is a picture, in which words cannot be marked. They are highlighted in its text.",
};

export function startReader(reader: HTMLElement): void {
  const life = new AbortController();
  // An element's size changes when it is taken off the page.
  new ResizeObserver(() => reader.isConnected || life.abort()).observe(reader);
  const say = (words: string): void => {
    one(".reader-note", reader).textContent = words;
  };
  const outline = reader.querySelector<HTMLDetailsElement>(".outline");
  const foldOutline = (): void => {
    if (outline && matchMedia("(max-width: 46rem)").matches) outline.open = false;
  };
  foldOutline();
  outline?.addEventListener("click", (event) => closest(event, "a") && foldOutline());
  const written = reader.querySelector<HTMLElement>(".pdf-view")?.dataset.wanted;
  const wanted: Wanted | null = written ? JSON.parse(written) : null;
  startAsking(reader, wanted?.labels ?? {}, say, life.signal);
  if (wanted) new Views(reader, wanted, say, life.signal).start();
  else scrollToMarks(one(".text-view", reader));
}

/** The PDF and the text of one work, of which she sees one at a time. */
class Views {
  readonly #reader: HTMLElement;
  readonly #wanted: Wanted;
  readonly #say: (words: string) => void;
  readonly #done: AbortSignal;
  readonly #pdfView: HTMLDivElement;
  readonly #textView: HTMLElement;
  readonly #isWhole: boolean;
  #opening: Promise<PdfView> | undefined;
  #pdf: PdfView | undefined;
  #note = "";
  #addressing: number | undefined;

  constructor(reader: HTMLElement, wanted: Wanted, say: (words: string) => void, done: AbortSignal) {
    [this.#reader, this.#wanted, this.#say, this.#done] = [reader, wanted, say, done];
    [this.#pdfView, this.#textView] = [one<HTMLDivElement>(".pdf-view", reader), one(".text-view", reader)];
    this.#isWhole = reader.matches(".whole");
  }

  start(): void {
    one(".reader-controls", this.#reader).hidden = false;
    this.#reader.addEventListener("click", (event) => this.#onClick(event));
    const field = one<HTMLInputElement>(".sheet", this.#reader);
    field.addEventListener("change", () => {
      if (/^\d+$/.test(field.value.trim())) this.#pdf?.turnTo(Number(field.value));
      this.#showSheet();
    });
    if (this.#wanted.asText) this.#showText(location.hash ? null : this.#wanted.sheet);
    else void this.#showPdf(this.#wanted.sheet, true);
  }

  #onClick(event: MouseEvent): void {
    const { view, does, sheet } = closest(event, "button, .outline a")?.dataset ?? {};
    const pdf = this.#pdf;
    const showsPdf = !this.#pdfView.hidden;
    if (view === "text" && showsPdf) this.#toText(pdf?.sheet ?? this.#wanted.sheet);
    if (view === "pdf" && !showsPdf) void this.#showPdf(this.#sheetOfText(), false);
    if (!pdf || !showsPdf) return;
    if (sheet && !event.metaKey && !event.ctrlKey) {
      event.preventDefault();
      pdf.turnTo(Number(sheet));
    }
    const deeds: Record<string, () => void> = {
      previous: () => pdf.turnTo(pdf.sheet - 1),
      next: () => pdf.turnTo(pdf.sheet + 1),
      out: () => pdf.zoom(-2),
      in: () => pdf.zoom(2),
      fit: () => pdf.fit(),
      quotation: () => pdf.toQuotation(),
    };
    deeds[does ?? ""]?.();
  }

  #choose(view: "pdf" | "text"): void {
    [this.#pdfView.hidden, this.#textView.hidden] = [view !== "pdf", view !== "text"];
    for (const button of this.#reader.querySelectorAll<HTMLElement>("[data-view]"))
      button.ariaPressed = String(button.dataset.view === view);
    for (const controls of this.#reader.querySelectorAll<HTMLElement>(".for-pdf"))
      controls.hidden = view !== "pdf" || !this.#pdf;
    this.#say(this.#note);
  }

  /** At first, the text is shown instead if the quotation cannot be highlighted. She may still ask for the page. */
  async #showPdf(sheet: number, isFirst: boolean): Promise<void> {
    this.#choose("pdf");
    try {
      this.#opening ??= this.#open();
      const pdf = await this.#opening;
      if (this.#pdfView.hidden || this.#done.aborted) return;
      if (isFirst && this.#note) return this.#showText(sheet);
      const isDrawn = this.#pdf !== undefined;
      this.#pdf = pdf;
      this.#choose("pdf");
      const onTrouble = (at: number): void =>
        this.#say(`Page ${at} of the PDF is damaged, and is not all drawn.`);
      await pdf.draw(sheet, () => this.#showSheet(), onTrouble);
      if (isDrawn && this.#wanted.quoted) pdf.toQuotation();
      else if (isDrawn) pdf.turnTo(sheet);
      this.#showSheet();
    } catch (error) {
      if (this.#done.aborted) return;
      this.#opening = undefined;
      this.#note = `${wordsOf(error)} Here is the library's text of it.`;
      this.#showText(sheet);
    }
  }

  async #open(): Promise<PdfView> {
    const { url, quoted } = this.#wanted;
    const { PdfView } = await import("./pdf-view.ts").catch(() =>
      Promise.reject(new Error("The PDF cannot be shown just now. Reload the page to try again.")),
    );
    const pdf = await PdfView.open(url, this.#pdfView, this.#done);
    const outcome = quoted && (await pdf.find(quoted));
    this.#note = outcome && outcome !== "found" ? NOT_HIGHLIGHTED[outcome] : "";
    one("[data-does=quotation]", this.#reader).hidden = outcome !== "found";
    return pdf;
  }

  #showSheet(): void {
    if (!this.#pdf) return;
    const { sheet, sheets } = this.#pdf;
    const label = this.#wanted.labels[sheet] ?? String(sheet);
    one<HTMLInputElement>(".sheet", this.#reader).value = String(sheet);
    one(".sheets", this.#reader).textContent =
      `of ${sheets}${label === String(sheet) ? "" : ` (p. ${label})`}`;
    if (!this.#isWhole) return;
    // A reload keeps her page. Browsers refuse to change the address as often as fast scrolling would ask.
    clearTimeout(this.#addressing);
    this.#addressing = setTimeout(() => history.replaceState(history.state, "", `?page=${sheet}`), 300);
  }

  /** The text of a long work comes in parts, and she may have turned to a page of another. */
  #toText(sheet: number): void {
    clearTimeout(this.#addressing);
    const address = `?page=${sheet}&view=text`;
    if (this.#isWhole && !this.#folio(sheet)) {
      location.replace(address);
      return;
    }
    if (this.#isWhole) history.replaceState(history.state, "", address);
    this.#showText(sheet);
  }

  #showText(sheet: number | null): void {
    this.#choose("text");
    scrollToMarks(this.#textView);
    const folio = sheet === null ? null : this.#folio(sheet);
    if (!folio || !this.#isWhole || folio === this.#textView.querySelector(".folio")) return;
    this.#textView.scrollBy(
      0,
      folio.getBoundingClientRect().top - this.#textView.getBoundingClientRect().top,
    );
  }

  #folio(sheet: number): HTMLElement | null {
    return this.#textView.querySelector(`.folio[data-sheet="${sheet}"]`);
  }

  #sheetOfText(): number {
    if (this.#wanted.quoted) return this.#wanted.sheet;
    const { top, height } = this.#textView.getBoundingClientRect();
    const folio = [...this.#textView.querySelectorAll<HTMLElement>(".folio")].findLast(
      (one) => one.getBoundingClientRect().top < top + height / 3,
    );
    return Number((folio ?? this.#textView).dataset.sheet) || this.#wanted.sheet;
  }
}
