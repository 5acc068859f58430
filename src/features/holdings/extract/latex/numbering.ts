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
  /** `enumerate`, or a name from `\newlist`. */
  name: string;
  pattern: string | undefined;
  /** That of the last item. NaN once it is set to something that only TeX could work out. */
  count: number;
  label?: string;
}

/** Counts the items of `enumerate` as LaTeX does, with the options of the packages enumitem and enumerate. */
export class Numbering {
  /** The lists that are open, innermost last. One without numbers is null. */
  private readonly open: (List | null)[] = [];
  private readonly ended: List[] = [];
  private macros = USUAL;
  private presets: Record<string, string> = {};

  /** `\setlist[enumerate,2]{…}`: options for the lists and levels that are named, or else for all. */
  preset(targets: string, options: string, isAdded: boolean): void {
    const words = targets.split(",").flatMap((word) => word.trim() || []);
    const [levels, names] = [words.filter(Number), words.filter((word) => !Number(word))];
    for (const name of names.length > 0 ? names : [""]) {
      for (const level of levels.length > 0 ? levels : [""]) {
        const key = `${name} ${level}`;
        this.presets = { ...this.presets, [key]: `${(isAdded && this.presets[key]) || ""},${options}` };
      }
    }
  }

  define(macro: string, body: string): void {
    this.macros = { ...this.macros, [macro]: body };
  }

  within<Made>(options: string | null, read: () => Made): Made {
    const depth = this.open.filter(Boolean).length;
    const list = options === null ? null : this.begun(options, depth);
    this.open.push(list);
    const { macros, presets } = this;
    const made = read();
    Object.assign(this, { macros, presets });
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
    list.label = this.labelOf(list);
    return list.label;
  }

  private outerLabel(): string {
    return this.open.findLast(Boolean)?.label ?? "";
  }

  private labelOf(list: List): string {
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
    const partsOf = (list: string): string[] => list.split(/,(?![^{]*\})/).map((part) => part.trim());
    const parts = partsOf(options);
    const name = /^list=(\w+)/.exec(options)?.[1] ?? "enumerate";
    const level = this.open.filter((list) => list?.name === name).length + 1;
    const preset = [" ", ` ${level}`, `${name} `, `${name} ${level}`].flatMap((key) =>
      partsOf(this.presets[key] ?? ""),
    );
    const given = (key: string, among = [...preset, ...parts]): string | undefined =>
      among.findLast((part) => part.split("=")[0]?.trim() === key)?.replace(/^[^=]*=?\s*/, "");
    const earlier = (given("resume") ?? given("resume*")) === undefined ? undefined : this.ended[depth];
    const sample = /=|^(?:resume\*?|no[a-z]*sep|wide|)$/.test(parts[0] ?? "") ? undefined : parts[0];
    const short = sample?.replace(/\{[^{}]*\}|\\[a-zA-Z]+|[1aAiI]/g, (sign) => {
      const style = Object.keys(TYPES).find((name) => TYPES[name] === sign);
      return style ? `\\${style}*` : sign;
    });
    const added = given("label*");
    const kept = given("resume*") === undefined ? undefined : earlier?.pattern;
    return {
      name,
      pattern:
        given("label", parts) ?? short ?? kept ?? given("label") ?? (added && `${this.outerLabel()}${added}`),
      count: given("start") ? Number(given("start")) - 1 : (earlier?.count ?? 0),
    };
  }
}
