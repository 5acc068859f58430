import { CODE_SPAN } from "../../base/core/dialect/formulas.ts";
import { mask, masked, unmasked } from "../../base/core/dialect/literals.ts";

/** Where a command's words go. */
export interface Streams {
  stdin: NodeJS.ReadableStream & { isTTY?: boolean; setRawMode?(raw: boolean): unknown };
  stdout: NodeJS.WritableStream & { isTTY?: boolean };
  stderr: NodeJS.WritableStream & { isTTY?: boolean; columns?: number };
}

/** A terminal obeys control characters, so none that came from a paper, a person or a model may reach it. */
export function harmless(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/(?![\n\t])\p{Cc}/gu, "");
}

const ESCAPE_OR_CODE = new RegExp(
  String.raw`\\(?<mark>[!-/:-@[-\x60{-~])|^[ \t>]*(?<fence>\x60{3,}|~{3,})[\s\S]*?^[ \t>]*\k<fence>|${CODE_SPAN.source}`,
  "gm",
);

const BAR_COLUMNS = 20;

function bar(share: number): string {
  return `[${"#".repeat(Math.round(share * BAR_COLUMNS)).padEnd(BAR_COLUMNS, "-")}]`;
}

/** Results go to stdout; progress and warnings to stderr. With `--json`, stdout gets one JSON value and nothing else. */
export class Terminal {
  readonly streams: Streams;
  json = false;
  private progressShown = false;

  constructor(streams: Streams) {
    this.streams = streams;
  }

  /** Bytes are written as they are, and any other text is Markdown. */
  result(value: unknown, text: string | Buffer): void {
    if (this.json && !Buffer.isBuffer(value)) {
      if (value !== undefined) this.write("stdout", JSON.stringify(value));
    } else if (typeof text === "string") this.print(text);
    else this.streams.stdout.write(text);
  }

  /** Prints Markdown as it reads, without the marks that only a renderer needs. */
  print(markdown: string): void {
    const [bold, normal] = this.streams.stdout.isTTY ? ["\x1b[1m", "\x1b[22m"] : ["", ""];
    const text = masked(harmless(markdown))
      .replace(ESCAPE_OR_CODE, (code, mark?: string) => mask(mark ?? code))
      .replace(/\*\*(\S.*?)(?<!\s)\*\*/g, `${bold}$1${normal}`)
      .replace(/^#{1,6} (.*)$/gm, `${bold}$1${normal}`);
    if (markdown) this.write("stdout", unmasked(text));
  }

  warn(message: string): void {
    this.write("stderr", harmless(message));
  }

  /** One line that the next replaces. Where that cannot be done, as in a log, it is left out. A `share` from 0 to 1 draws a bar. */
  progress(message: string, share?: number): void {
    const { stderr } = this.streams;
    if (!stderr.isTTY) return;
    const line = share === undefined ? message : `${bar(share)} ${message}`;
    stderr.write(
      `\r\x1b[K\x1b[2m${harmless(line)
        .replace(/\s+/g, " ")
        .slice(0, (stderr.columns || 80) - 1)}\x1b[22m`,
    );
    this.progressShown = true;
  }

  clearProgress(): void {
    if (this.progressShown) this.streams.stderr.write("\r\x1b[K");
    this.progressShown = false;
  }

  private write(stream: "stdout" | "stderr", line: string): void {
    this.clearProgress();
    this.streams[stream].write(`${line}\n`);
  }
}
