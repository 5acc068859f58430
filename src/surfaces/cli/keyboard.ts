import { emitKeypressEvents, type Key } from "node:readline";

/** What she did: put in text, which may have several lines, or pressed a key that edits or sends it. */
export type Keystroke = string | Key;

/** A terminal that is sent the first of these puts each paste between two marks. */
export const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];

/** Input that follows a line end within this time was pasted: nobody types so fast. */
const BURST_MS = 60;
/** How long the next piece of a large paste may take to come over a slow line. */
const NEXT_PIECE_MS = 500;

const ENTER: Key = { name: "return", sequence: "\r" };
const LEAVING_KEYS = ["\x03", "\x04"];

/**
 * Tells the line ends of a paste from the Enter key. Where the terminal does not mark pastes, a line end is Enter only
 * if it ends a single line and nothing follows at once. Returns a function that stops listening.
 */
export function listenToKeyboard(
  input: NodeJS.ReadableStream,
  report: (stroke: Keystroke) => void,
): () => void {
  let held = "";
  let [marksPastes, inMarkedPaste] = [false, false];
  let [inBurst, afterReturn] = [false, false];
  let lastBurst = Number.NEGATIVE_INFINITY;
  let timer: NodeJS.Timeout | undefined;

  function release(): void {
    // A CRLF can be split between two pieces.
    const text = held.slice(Number(afterReturn && held.startsWith("\n"))).replace(/\r\n?/g, "\n");
    const line = text.replace(/\n$/, "");
    const goesOn = line !== "" && performance.now() - lastBurst < NEXT_PIECE_MS;
    const pasted = inMarkedPaste || goesOn || line.includes("\n");
    [held, inBurst, afterReturn] = ["", false, held.endsWith("\r")];
    if (pasted && !marksPastes) lastBurst = performance.now();
    if (pasted ? text : line) report(pasted ? text : line);
    if (!pasted && line !== text) report(ENTER);
  }

  function onKey(_: unknown, key: Key): void {
    const { sequence = "" } = key;
    if (sequence === PASTE_START || sequence === PASTE_END) {
      release();
      [marksPastes, inMarkedPaste] = [true, sequence === PASTE_START];
      return;
    }
    inBurst ||= !marksPastes && /^[\r\n]/.test(sequence);
    const isText = inMarkedPaste || inBurst || /^[\P{Cc}\t]/u.test(sequence);
    // A paste whose end never comes must not lock her in.
    if (isText && !LEAVING_KEYS.includes(sequence)) held += sequence;
    else {
      release();
      report(key);
    }
  }

  function afterKeys(): void {
    clearTimeout(timer);
    if (inMarkedPaste) return;
    const heard = held.length;
    // In a busy process a timer fires before waiting input is read, so that input is given its turn first.
    if (inBurst) timer = setTimeout(() => setImmediate(() => held.length === heard && release()), BURST_MS);
    else release();
  }

  emitKeypressEvents(input);
  input.on("keypress", onKey).on("data", afterKeys).resume();
  return () => {
    clearTimeout(timer);
    input.off("keypress", onKey).off("data", afterKeys).pause();
  };
}
