import { PassThrough } from "node:stream";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { messagesFrom } from "../../../src/surfaces/cli/messages.ts";
import { runCli } from "../../../src/surfaces/cli/program.ts";
import { Cli } from "../../support/cli.ts";

const TEXT = "First, 咖啡.\n\n\tSecond.\n\nThird.";
const PASTE = TEXT.replaceAll("\n", "\r");
const marked = (text: string): string => `\x1b[200~${text}\x1b[201~`;
const [ENTER, LEFT, UP, BACKSPACE, CTRL_C, CTRL_D] = ["\r", "\x1b[D", "\x1b[A", "\x7f", "\x03", "\x04"];

function terminal() {
  const state = { raw: false, screen: "" };
  const stdin = Object.assign(new PassThrough(), {
    isTTY: true,
    setRawMode: (raw: boolean) => Object.assign(state, { raw }),
  });
  const stdout = Object.assign(new PassThrough(), { isTTY: true });
  stdout.on("data", (chunk) => {
    state.screen += chunk;
  });
  return { stdin, stdout, stderr: stdout, state };
}

describe("at a terminal", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  /** The messages that come of these chunks of input, which arrive `gapMs` apart. Each reply takes `replyMs`. */
  async function session(chunks: (string | Buffer)[], { gapMs = 1000, replyMs = 0 } = {}) {
    const streams = terminal();
    const messages: string[] = [];
    const reading = (async () => {
      for await (const message of messagesFrom(streams, () => {})) {
        messages.push(message);
        await new Promise((resolve) => setTimeout(resolve, replyMs));
        streams.stdout.write("(reply)");
      }
    })();
    for (const chunk of chunks) {
      streams.stdin.write(chunk);
      await vi.advanceTimersByTimeAsync(gapMs);
    }
    await vi.advanceTimersByTimeAsync(1000 + 3 * replyMs);
    streams.stdin.write(CTRL_C);
    await reading;
    return { messages, ...streams.state };
  }

  describe.each([
    ["that marks pastes", marked],
    ["that does not", (text: string) => text],
  ])("%s", (_, paste) => {
    test.each([
      ["CR", PASTE],
      ["LF", TEXT],
      ["CRLF", TEXT.replaceAll("\n", "\r\n")],
      ["a final line end", `${PASTE}\r`],
      ["colour codes", PASTE.replace("Third", "\x1b[31mThird\x1b[0m")],
    ])("a paste with %s waits for Enter, and is one message", async (_, text) => {
      expect((await session([paste(text)])).messages).toEqual([]);
      expect((await session([paste(text), ENTER])).messages).toEqual([TEXT]);
    });

    test("she can type round a paste, edit it and call it back", async () => {
      const keys = ["Read: ", paste(`${PASTE}\r`), "Wellx", BACKSPACE, "?", LEFT, paste(" a\rb"), ENTER];
      const message = `Read: ${TEXT}\nWell a\nb?`;
      expect((await session([...keys, UP, ENTER])).messages).toEqual([message, message]);
    });

    test("a paste is whole, wherever its pieces are cut", async () => {
      const bytes = [...Buffer.from(paste(TEXT.replaceAll("\n", "\r\n")))].map((byte) => Buffer.of(byte));
      const pause = Array(10).fill("");
      expect((await session([...bytes, ...pause, ENTER], { gapMs: 20 })).messages).toEqual([TEXT]);
    });

    test("a paste is whole when its pieces are slow", async () => {
      const pieces = paste("a\r\nb\r|\nc\r\n|d\r\n|e").split("|");
      expect((await session([...pieces, ENTER], { gapMs: 200 })).messages).toEqual(["a\nb\nc\nd\ne"]);
    });

    test("a paste during a reply is shown after it, and is the next message", async () => {
      const { messages, screen } = await session(["Hi", ENTER, paste(PASTE), ENTER], { replyMs: 5000 });
      expect(messages).toEqual(["Hi", TEXT]);
      expect(screen).toMatch(/^[^咖]*\(reply\).*咖/s);
    });
  });

  test("typed lines are messages of their own, even if each comes with its Enter", async () => {
    expect((await session(["One", ENTER, "Two\r", "Three\r\n"])).messages).toEqual(["One", "Two", "Three"]);
  });

  test("Ctrl-C leaves a paste that never ends, and the terminal is put back", async () => {
    const { messages, raw, screen } = await session([`\x1b[200~${PASTE}`]);
    expect([messages, raw, screen.match(/\?2004[hl]/g)]).toEqual([[], false, ["?2004h", "?2004l"]]);
  });
});

test("`carrel chat` records a paste as one turn, and each piped line as a turn", async () => {
  const [cli, streams] = [await Cli.holding(), terminal()];
  streams.stdin.write(marked(PASTE) + ENTER + CTRL_D);
  expect(await runCli(["chat"], streams, { env: cli.env, now: () => new Date(cli.time) }, cli.dir)).toBe(0);
  await cli.pipe("Hello\r\n\r\nThanks", "chat");
  const hers = await Promise.all(["t1", "t3", "t5"].map((id) => cli.text("show", `turn:${id}`)));
  expect(hers).toEqual([TEXT, "Hello", "Thanks"]);
  expect(cli.events("turn.recorded")).toHaveLength(6);
});
