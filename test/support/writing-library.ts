import { Cli } from "./cli.ts";
import type { Call, Reply } from "./model-server.ts";

const paper = (title: string, author: string, body: string): string =>
  `---\ntitle: ${title}\nauthor: ${author}\nyear: 2022\n---\n\n${body}\n`;
const ASH = `The sample was 24 adults. The dose was 2 mg. Straw keeps beds moist [1]. Vetch is hardy [2].

## References

1. Vale NJ, Reed T. Straw mulch slows evaporation from sandy soil. Soil Res. 2021;12:101-9. doi:10.5555/straw
2. Moss K. Quillpox in winter vetch. Soil Res. 2018;4:1-9.`;

export const CHAPTER =
  "Everyone who takes 2 mg sleeps well (Ash 2022). Nobody has looked since [@nobody1999].";

/** Two trials, and a draft `chapter` that cites one of them and a work that is not held. */
export async function writingLibrary(): Promise<Cli> {
  const cli = await Cli.holding({
    "ash.md": paper("A trial of bark tea for sleep", "Ann Ash", ASH),
    "birch.md": paper("Birch sap at night", "Bo Birk", "The sample was 60 adults."),
  });
  await cli.say(`/draft as chapter\n${CHAPTER}`);
  return cli;
}

/** Answers a table's question from the sentence that begins with it, and finds a manuscript's sentence overstated. */
export function readingAndRuling({ text }: Call): Reply {
  if (!text.includes("# Questions")) {
    const ruling = { statement: 1, kind: "claim", evidence: [1], grounds: "It says less." };
    return { json: { rulings: [{ ...ruling, verdict: "overstated" }] } };
  }
  const questions = [...(text.split("# Questions").at(-1) ?? "").matchAll(/^(\d+)\. (.+)$/gm)];
  const cells = questions.map(([, question, words]) => {
    const [, n, value = null] = new RegExp(`^\\{(\\d+)\\} The ${words} was (.+)\\.$`, "m").exec(text) ?? [];
    return { question: Number(question), sentences: n ? [Number(n)] : [], value };
  });
  return { json: { cells } };
}
