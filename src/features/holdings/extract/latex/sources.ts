// A LaTeX document of several files is kept as one ZIP, so that it can always be read again from its master alone.
import { posix } from "node:path";
import { decodeText } from "../../../../base/core/decode.ts";
import { inMib } from "../../../../base/core/limits.ts";
import { Refusal } from "../extraction.ts";
import { uncommented, VERBATIM } from "./expand.ts";

/** The content of that ZIP's first file, `mimetype`. The main file comes next. */
export const BUNDLE_TYPE = "application/x-tex+zip";
/** The files that may be included. */
export const INCLUDABLE = /\.(?:tex|ltx|latex|bbl|tikz|txt)$/i;

const INCLUSION = new RegExp(
  `${VERBATIM.source}|\\\\\\\\|\\\\(?:(?:sub)?import\\*?\\s*\\{(?<folder>[^{}]*)\\}|input|include|subfile|(?<references>bibliography))\\s*\\{(?<braced>[^{}]*)\\}|\\\\input +(?<bare>[\\w./-]+)`,
  "g",
);
const MOST_CHARS = 32 * 1024 * 1024;

type Inclusion = Partial<Record<"folder" | "references" | "braced" | "bare", string>>;

/** What TeX would read of a file. */
export function texOf(bytes: Buffer): string {
  const text = (decodeText(bytes)?.text ?? bytes.toString()).replace(/\r\n?/g, "\n");
  return uncommented(text).replace(/^[ \t]*\\endinput\b[\s\S]*/m, "");
}

export function isMainFile(tex: string): boolean {
  return (
    /\\documentclass|\\begin\s*\{document\}/.test(tex) && !/\{(?:subfiles|standalone)\}/.test(classOf(tex))
  );
}

function classOf(tex: string): string {
  return /\\documentclass[^{]{0,400}\{\w+\}/.exec(tex)?.[0] ?? "";
}

/** Finds included files among the paths given, and never looks at a disk. */
export class Sources {
  private readonly paths: Set<string>;
  /** Windows and macOS find a file whatever its capitals. */
  private readonly folded: Map<string, string>;

  constructor(paths: string[]) {
    this.paths = new Set(paths);
    this.folded = new Map(paths.map((path) => [path.normalize().toLowerCase(), path]));
  }

  includedBy(tex: string, path: string, main: string): string[] {
    return [...tex.matchAll(INCLUSION)].flatMap(({ groups }) => this.find(groups ?? {}, path, main) ?? []);
  }

  /** The main file with the others in their places. An `\input` stays for each that is not there. */
  joined(main: string, texAt: (path: string) => string): string {
    let chars = 0;
    const join = (path: string, open: string[]): string => {
      const whole = texAt(path);
      // A chapter may be a document of its own, so that it can be compiled alone.
      const tex = open.length > 0 && classOf(whole) && !isMainFile(whole) ? bodyOf(whole) : whole;
      chars += tex.length + 1;
      if (open.length > 0 && chars > MOST_CHARS)
        throw new Refusal(
          "over-limit",
          `With the files that it includes, it has more than the limit of ${inMib(MOST_CHARS)}.`,
          "Add its PDF, or its chapters one by one.",
        );
      return tex.replace(INCLUSION, (all, ...match) => {
        const inclusion: Inclusion = match.at(-1);
        const found = this.find(inclusion, path, main);
        if (found && found !== path && !open.includes(found)) {
          const inside = join(found, [...open, path]).replace(/\n$/, " ");
          return all.startsWith("\\input") ? inside : `\n\n${inside}\n\n`;
        }
        const name = nameIn(inclusion);
        return name && !inclusion.references ? `\\input{${name}}` : all;
      });
    };
    return join(main, []);
  }

  private find(inclusion: Inclusion, from: string, main: string): string | undefined {
    const name = nameIn(inclusion);
    if (!name) return undefined;
    const candidates = inclusion.references
      ? [main.replace(/\.\w+$/, ".bbl")]
      : [main, from].flatMap((file) => [`${name}.tex`, name].map((one) => posix.join(file, "..", one)));
    return candidates
      .map((path) => (this.paths.has(path) ? path : this.folded.get(path.normalize().toLowerCase())))
      .find(Boolean);
  }
}

function nameIn({ folder, braced, bare }: Inclusion): string {
  const name = (braced ?? bare ?? "").replaceAll('"', "").trim();
  return folder ? posix.join(folder, name) : name;
}

function bodyOf(document: string): string {
  return document.split(/\\(?:begin|end)\s*\{document\}/)[1] ?? document;
}
