import { UNREADABLE } from "../markup/glyphs.ts";
import { numeral } from "../markup/lists.ts";

const COUNTERS = ["enumi", "enumii", "enumiii", "enumiv"];
const USUAL: Record<string, string> = {
  labelenumi: "\\theenumi.",
  labelenumii: "(\\theenumii)",
  labelenumiii: "\\theenumiii.",
  labelenumiv: "\\theenumiv.",
  theenumi: "\\arabic{enumi}",
  theenumii: "\\alph{enumii}",
  theenumiii: "\\roman{enumiii}",
  theenumiv: "\\Alph{enumiv}",
};
const TYPES: Record<string, string> = { arabic: "1", alph: "a", Alph: "A", roman: "i", Roman: "I" };

interface List {
  pattern: string | undefined;
  /** That of the last item. NaN once it is set to something that only TeX could work out. */
  count: number;
}

/** Counts the items of `enumerate` as LaTeX does, with the options of the packages enumitem and enumerate. */
export class Numbering {
  /** The lists that are open, innermost last. One without numbers is null. */
  private readonly open: (List | null)[] = [];
  private readonly ended: List[] = [];
  private macros = USUAL;

  define(macro: string, body: string): void {
    this.macros = { ...this.macros, [macro]: body };
  }

  within<Made>(options: string | null, read: () => Made): Made {
    const depth = this.open.filter(Boolean).length;
    const list = options === null ? null : this.begun(options, depth);
    this.open.push(list);
    const { macros } = this;
    const made = read();
    this.macros = macros;
    this.open.pop();
    if (list) this.ended[depth] = list;
    return made;
  }

  change(macro: string, counter: string, value: string): void {
    const list = this.open.filter(Boolean)[COUNTERS.indexOf(counter)];
    if (list) list.count = (macro === "setcounter" ? 0 : list.count) + Number(value);
  }

  nextLabel(): string {
    const list = this.open.at(-1);
    if (!list) return "";
    list.count++;
    const lists = this.open.filter(Boolean);
    const written = (_all: string, macro: string): string => this.macros[macro] ?? UNREADABLE;
    return (list.pattern ?? this.macros[`label${COUNTERS[lists.length - 1]}`] ?? "\\arabic*.")
      .replace(/\\(theenum[iv]+)/g, written)
      .replace(/\\(theenum[iv]+)/g, written)
      .replace(/\\(arabic|[aA]lph|[rR]oman)(?:\*|\{(\w+)\})/g, (_all, style, counter) => {
        const count = (counter ? lists[COUNTERS.indexOf(counter)] : list)?.count ?? Number.NaN;
        return Number.isNaN(count) ? UNREADABLE : numeral(count, TYPES[style] ?? "1");
      })
      .replace(/\\the[a-z]+/g, UNREADABLE)
      .replace(/\\[a-zA-Z]+ ?|[{}$]/g, "");
  }

  private begun(options: string, depth: number): List {
    const parts = options.split(/,(?![^{]*\})/).map((part) => part.trim());
    const given = (key: string): string | undefined =>
      parts.find((part) => part.split("=")[0]?.trim() === key)?.replace(/^[^=]*=?\s*/, "");
    const earlier = (given("resume") ?? given("resume*")) === undefined ? undefined : this.ended[depth];
    const sample = /=|^(?:resume\*?|no[a-z]*sep|wide|)$/.test(parts[0] ?? "") ? undefined : parts[0];
    const short = sample?.replace(/\{[^{}]*\}|\\[a-zA-Z]+|[1aAiI]/g, (sign) => {
      const style = Object.keys(TYPES).find((name) => TYPES[name] === sign);
      return style ? `\\${style}*` : sign;
    });
    const kept = given("resume*") === undefined ? undefined : earlier?.pattern;
    return {
      pattern: given("label") ?? short ?? kept,
      count: given("start") ? Number(given("start")) - 1 : (earlier?.count ?? 0),
    };
  }
}
