import { parsePointer } from "../../../../base/core/pointer.ts";
import { type Edit, edited } from "../../../../base/core/ranges.ts";
import { retractedWorks } from "../../../../kernel/disclosure/retracted.ts";
import { type Cited, citedWorks } from "../../../../kernel/library/catalogue.ts";
import {
  describeReference,
  describeWork,
  FROM_PICTURE,
  isNote,
  isUnsigned,
  referenceTo,
} from "../../../../kernel/library/citation.ts";
import { joinedPages, pagesAt } from "../../../../kernel/library/pages.ts";
import type { LibraryView } from "../../../../kernel/library/view.ts";
import type { Citation } from "../../../../kernel/record/events/conversation.ts";
import { mentionOf } from "./mentions.ts";
import { type CiteItem, type Inline, text, type Warn } from "./paper.ts";
import { type Slots, withoutSlots } from "./slots.ts";

/** The citations of one file: what each stands for, and which works they come to. */
export class Citations {
  readonly held: Cited[];
  readonly slots: Slots;
  readonly warn: Warn;
  private readonly view: LibraryView;
  private readonly used = new Set<string>();

  constructor(view: LibraryView, slots: Slots, warn: Warn) {
    this.held = citedWorks(view.main);
    this.view = view;
    this.slots = slots;
    this.warn = warn;
  }

  get works(): Cited[] {
    return this.held.filter(({ key }) => this.used.has(key));
  }

  /** Cites a work. One that was retracted says so at every place. */
  item(work: Cited, details: Omit<CiteItem, "key">, fate?: string): CiteItem {
    this.used.add(work.key);
    const lost = fate ?? retractedWorks(this.view.main).find((one) => one.work.id === work.id)?.fate;
    if (lost) this.warn(`${describeWork(work)} was ${lost}. Each citation of it says so.`);
    if (work.describedBy === "model")
      this.warn(`A model suggested the title, authors and year of ${describeWork(work)}. Check them.`);
    return { ...details, key: work.key, suffix: [details.suffix, lost].filter(Boolean).join(", ") };
  }

  /** The slot for one place in the text. `remarks` are the sources there that are no published work. */
  place(items: CiteItem[], remarks: string[] = []): string {
    const cite: Inline[] = items.length > 0 ? [{ type: "cite", items }] : [];
    const rest = remarks.length > 0 ? [text(`${cite.length > 0 ? " " : ""}(${remarks.join("; ")})`)] : [];
    return this.slots.add([...cite, ...rest]);
  }

  /** A reply, with a slot in place of each marker. */
  inReply(reply: string, citations: Citation[]): string {
    const bytes = Buffer.from(reply);
    let [written, at] = ["", 0];
    for (const citation of citations) {
      let before = withoutSlots(bytes.toString("utf8", at, citation.start));
      const { cited, remarks } = this.sourcesOf(citation);
      const edits: Edit[] = [];
      const items = cited.flatMap(({ work, item }) => {
        const mention = mentionOf(work, before);
        if (!mention || edits.some(({ from }) => from === mention.from)) return item;
        edits.push({ ...mention, text: this.place([{ ...item, named: mention.named }]) });
        return [];
      });
      before = edited(before, edits);
      const isEmpty = items.length + remarks.length === 0;
      const gap = /[\p{L}\p{N}.,;:”")]$/u.test(before) ? " " : "";
      written += isEmpty ? before.replace(/[ \t]+$/, "") : before + gap + this.place(items, remarks);
      at = citation.end;
    }
    return written + withoutSlots(bytes.toString("utf8", at));
  }

  private sourcesOf({ pointers, invented, misquoted, pictured = [] }: Citation): {
    cited: { work: Cited; item: CiteItem }[];
    remarks: string[];
  } {
    const byWork = new Map<Cited, string[]>();
    const remarks = new Set<string>();
    for (const pointer of pointers) {
      const { kind, id } = parsePointer(pointer);
      const reference = referenceTo(this.view, pointer);
      const source = kind === "doc" ? this.view.main.held(id) : null;
      const work = this.held.find((one) => one.id === source?.work.id);
      const isNoted = source && isNote(this.view, reference);
      if (work && !isNoted) {
        byWork.set(work, [...(byWork.get(work) ?? []), pointer]);
        continue;
      }
      const whose = isUnsigned(this.view, reference) ? "unsigned text: " : "own note: ";
      const lead = kind === "turn" ? "in conversation: " : isNoted && !reference.byline ? whose : "";
      remarks.add(lead + describeReference(reference));
      this.warn(
        `“${describeReference({ ...reference, page: null })}” is cited in words, and is not in the reference list.`,
      );
    }
    if (invented) remarks.add("no such source");
    if (misquoted) remarks.add("the quoted words are not in this passage");
    if (invented || misquoted)
      this.warn(
        "A reply cites a source that does not exist, or misquotes one. The file says so at that place.",
      );
    const cited = [...byWork].map(([work, places]) => ({ work, item: this.itemAt(work, places, pictured) }));
    return { cited, remarks: [...remarks] };
  }

  private itemAt(work: Cited, pointers: string[], pictured: string[]): CiteItem {
    const pages = pointers.flatMap((pointer) => pagesAt(this.view, pointer, work.csl?.page));
    const printed = pages.flatMap(({ sheet, printed }) => (printed ? { sheet, label: printed } : []));
    const sheets = pages.flatMap(({ sheet, printed }) => (printed ? [] : { sheet, label: String(sheet) }));
    if (sheets.length > 0)
      this.warn(
        `A printed page of ${describeWork(work)} is not known. Look for “PDF sheet”, and put the page in.`,
      );
    if (pages.some(({ isAssumed }) => isAssumed))
      this.warn(
        `The pages of ${describeWork(work)} are counted from the start of its file. See that those are the printed ones.`,
      );
    const suffix = [
      sheets.length > 0 && `PDF sheet ${joinedPages(sheets)}`,
      pointers.some((pointer) => pictured.includes(pointer)) && FROM_PICTURE.slice(2),
    ];
    const [fate] = pointers.flatMap((pointer) => referenceTo(this.view, pointer).retraction?.fate ?? []);
    return this.item(work, { pages: joinedPages(printed), suffix: suffix.filter(Boolean).join(", ") }, fate);
  }
}
