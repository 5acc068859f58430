import { shellWord } from "../../../base/git/location.ts";
import { FENCE } from "../offers/text.ts";

/** A reply as it is shown, with each offer as a line for the shell. */
export function forCommandLine(body: string, offers: string[], conversation: string): string {
  return offers.reduce((text, line) => {
    const word = shellWord(process.platform === "win32" ? line.replaceAll('"', '\\"') : line);
    return text.replaceAll(
      `${FENCE}\n${line}\n`,
      () => `${FENCE}\ncarrel say --conversation ${conversation} ${word}\n`,
    );
  }, body);
}
