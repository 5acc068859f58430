import { test } from "vitest";
import { shelveMisread } from "../features/reread/misread.ts";
import { Cli } from "../support/cli.ts";
import type { Script } from "../support/model-server.ts";
import { pdfOf } from "../support/pdf.ts";
import { FACT, numbersOf, QUESTION } from "../support/stage.ts";
import { approve, mergeAll } from "./approving.ts";
import { cue, type Use, unreported } from "./cast.ts";

const TIDES = pdfOf(
  [
    "# Ninety Years of Northern Tides\n\nAda Reed\n\nhttps://doi.org/10.5555/tide.12\n\nThe harbour was surveyed by our crew in each season, and its gauges were read daily.",
    "Figure 1. Height of the tide in each month of the year.",
  ],
  { info: { Title: "Ninety Years of Northern Tides", Author: "Ada Reed" } },
);
const CATALOGUE = `@article{reed2019, author = {Reed, Ada}, title = {Ninety Years of Northern Tides}, year = 2019,
  doi = {10.5555/tide.12}, journal = {Shore}, keywords = {coast}, annote = {Read the second page.}}
@book{quill1987, author = {Quill, Ann}, title = {The Salt Road}, year = 1987, file = {salt.pdf}}
`;
const LOCAL = { name: "scripted", sha256: "a".repeat(64), multilingual: false };

/** The part of the library's life that is spent on its holdings: cataloguing, reading, checking and tabulating. */
export function withHerSources(cli: Cli): void {
  /** The performer uses these tools, and then says this. */
  async function answered(text: string, ...uses: Use[]): Promise<void> {
    cue.uses = uses;
    cue.once.performer = [() => ({ text })];
    await cli.say("What do my sources say?");
  }

  test("a catalogue, and tags", async () => {
    const weeding = "The beds were weeded by hand, and nothing of note was seen in them.\n\n".repeat(150);
    const beds = {
      "beds/peat.md": "# Peat\n\nSoil moisture was higher in plots with peat than in bare plots.\n",
      "beds/diary.md": `# A diary\n\n${weeding}`,
    };
    await cli.add({ ...beds, "tides.pdf": TIDES, "sand.md": "# Sand\n\nSand drains fast.\n" }, "--merge");
    await cli.add({ "works.bib": CATALOGUE }, "--merge");
    await cli.json("tag", "beds", "mulch.md", "--merge");
    await cli.json("untag", "coast", "--merge");
    await approve(cli, "/supersede sand.md with peat.md It is the later trial");
  });

  test("some works only", async () => {
    const { conversation } = await cli.say(`/only beds\n${QUESTION}`);
    await cli.say(`/only mulch.md\n${QUESTION}`, conversation);
    for (const scope of ["beds", "mulch.md", "off"]) await cli.say(`/only ${scope}`, conversation);
  });

  test("replies with each kind of citation and fault", async () => {
    await answered("The tide is highest in March [S1].", ["look", { work: "tides.pdf", figure: "1" }]);
    await answered(`${FACT} [S1].`, ["read", { work: "clover.md" }]);
    await answered(`${FACT}, which “makes every bed bloom twice” [S1].`, ["read", { work: "mulch.md" }]);
    await answered(
      "Here it is.",
      ["consult_research", { question: "mulch soil" }],
      ["offer_command", { command: "/status" }],
    );
    cue.once.verifier = [ruling(FACT, "supported", "claim", "inference", "not-found")];
    const reasoned = `${FACT} [S1]. So it would suit the dry bed. Your holdings say nothing of gravel.`;
    await answered(reasoned, ["read", { work: "mulch.md" }]);
  });

  test("local models", async () => {
    const claim = "Peat increased soil moisture.";
    cli.localModels = {
      reranker: { ...LOCAL, score: async (_, texts) => texts.map(() => 5) },
      entailment: {
        ...LOCAL,
        judge: async (pairs) =>
          pairs.map((pair) =>
            pair.claim === claim
              ? { entailed: 0.9, contradicted: 0.01 }
              : { entailed: 0.01, contradicted: 0.9 },
          ),
      },
    };
    await cli.json("--model", "offline", "say", QUESTION);
    await cli.json("--model", "offline", "verify", "Peat increased the moisture of garden soil.");
    cue.once.verifier = [ruling("Soil", "contradicted", "claim")];
    await cli.json("verify", claim);
    cli.localModels = undefined;
  });

  test("a reread", async () => {
    const note = "# Brine, by the μg\n\nBrine causes μscorch.\n\nEach had 50 μg of it.\n";
    shelveMisread(cli, await Cli.holding({ "brine.md": note }), "μ");
    const edge = {
      subject: "brine",
      subjectShelf: "chemistry",
      operator: "related",
      object: "scorch",
      mechanism: null,
    };
    cue.once.scribe = [
      (call) => ({ json: { edges: [{ ...edge, evidence: numbersOf(call, "Brine causes") }] } }),
    ];
    await answered("Brine causes scorch [S1].", ["read", { work: "brine.md" }]);
    await approve(cli, "/draft as brine\nThey say that “Each had 50 g of it”.");
    await cli.json("reread", "--merge");
  });

  test("a manuscript", async () => {
    await approve(cli, "/draft as tides\nThe harbour was surveyed in each season (Reed, 2019).");
    await cli.json("verify", "--draft", "tides", "--yes");
  });

  test("a table that an outage interrupts", async () => {
    cli.amend("carrel.yml", "turn: 400000", "turn: 4000");
    cue.once.extractor = [unreported, () => ({ status: 402 })];
    await cli.run("tabulate", "sample", "--works", "diary.md", "--name", "samples", "--yes");
    cli.amend("carrel.yml", "turn: 4000", "turn: 400000");
    await cli.say("/tabulate sample --works beds --name beds --yes");
    await mergeAll(cli);
  });
}

/** A verifier that finds the statements to be of these kinds, and gives each this verdict on these words. */
function ruling(words: string, verdict: string, ...kinds: string[]): Script {
  return (call) => {
    const evidence = numbersOf(call, words);
    return {
      json: {
        rulings: kinds.map((kind, at) => ({ statement: at + 1, kind, evidence, grounds: "", verdict })),
      },
    };
  };
}
