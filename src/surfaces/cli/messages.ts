import { createInterface, type Interface } from "node:readline";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { type Keystroke, listenToKeyboard, MARK_PASTES } from "./keyboard.ts";
import { harmless, type Streams } from "./terminal.ts";

const PROMPT = "\n› ";

/** Her messages, each asked for when the last has been dealt with. From a pipe, each line is one. */
export function messagesFrom(streams: Streams, interrupt: () => void): AsyncIterable<string> {
  return streams.stdin.isTTY ? typed(streams, interrupt) : piped(streams);
}

async function* piped({ stdin, stdout }: Streams): AsyncGenerator<string> {
  const lines = createInterface({ input: stdin, terminal: false });
  try {
    stdout.write(PROMPT);
    for await (const line of lines) {
      yield line;
      stdout.write(PROMPT);
    }
  } finally {
    lines.close();
  }
}

/** readline does the editing, but would send each pasted line, so it hears the keyboard only through this. */
async function* typed({ stdin, stdout, stderr }: Streams, interrupt: () => void): AsyncGenerator<string> {
  const output = stdout.isTTY ? stdout : stderr;
  const input = Object.assign(new PassThrough(), {
    setRawMode(raw: boolean): void {
      stdin.setRawMode?.(raw);
      if (output.isTTY) output.write(raw ? MARK_PASTES.on : MARK_PASTES.off);
    },
  });
  const editor = createInterface({ input, output, prompt: PROMPT, terminal: true });
  const waiting: Keystroke[] = [];
  const sent: string[] = [];
  let open = true;
  let wake = (): void => undefined;

  const stopListening = listenToKeyboard(stdin, (stroke) => {
    // Ctrl-C does not wait for a reply to be finished.
    if (typeof stroke !== "string" && stroke.sequence === "\x03") {
      editor.close();
      interrupt();
    } else waiting.push(stroke);
    wake();
  });
  editor.on("line", (line) => sent.push(line.replace(/(?<!\n)\n+$/, "")));
  editor.on("SIGCONT", () => editor.prompt(true));
  editor.once("close", () => {
    open = false;
    stopListening();
  });

  try {
    editor.prompt();
    while (open) {
      const stroke = waiting.shift();
      if (stroke === undefined) await new Promise<void>((resolve) => (wake = resolve));
      else if (typeof stroke === "string") insert(editor, stroke);
      else editor.write(null, stroke);
      for (const message of sent.splice(0)) {
        yield message;
        if (open) editor.prompt();
      }
    }
  } finally {
    editor.close();
  }
}

function insert(editor: Interface, written: string): void {
  // The text is echoed, so it may hold nothing that a terminal obeys. Word processors and PDFs end lines with \v and \f.
  const text = harmless(stripVTControlCharacters(written).replace(/[\v\f\x85]/g, "\n"));
  if (!/[\n\u2028\u2029]/.test(text)) {
    editor.write(text);
    return;
  }
  const { line, cursor } = editor;
  Object.assign(editor, {
    line: line.slice(0, cursor) + text + line.slice(cursor),
    cursor: cursor + text.length,
  });
  editor.prompt(true);
}
