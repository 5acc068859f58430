import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Report } from "../../../../src/features/verification/manuscript/findings.ts";
import { Cli, type Files, fileOf, folderOf } from "../../../support/cli.ts";
import { type Call, type ModelServer, type Reply, startModelServer } from "../../../support/model-server.ts";
import { pdfOf } from "../../../support/pdf.ts";
import { PROSE } from "../../holdings/extract/reading.ts";

const TEA = "Green tea shortened sleep by 20 minutes in older adults";
const JAM = "Plum jam improved the recall of word lists in students";
const OAT = "Oat bran lowered cholesterol in shift workers";
const paper = (title: string, author: string, year: number, finding: string): string =>
  `---\ntitle: ${title}\nauthors: [${author}]\nyear: ${year}\n---\n\n## Abstract\n\n${finding}.\n`;
const PAPERS = {
  "tea.md": paper("Tea and sleep", "Jo Vale", 2020, TEA),
  "jam.md": paper("Jam and memory", "Jo Vale", 2020, JAM),
  "oat.md": paper("Oats at night", "Al Reed", 2019, OAT),
};
const NUMBERED = `# Chapter

${TEA} [1]. ${OAT} [1]. Cocoa cures gout [3]. Figs cure it too [9]. That is all.

## References

1. Vale J. Tea and sleep. Sleep. 2020;3:1-9.
2. Reed A. Oats at night. Foods. 2019;1:2-3.
3. Moss B. Cocoa and gout. Joints. 2001;4:5-6.
`;
let server: ModelServer;
let held: Cli;

function overstating({ text }: Call): Reply {
  const rulings = [...text.matchAll(/^Statement (\d+):/gm)].map(([, n]) => ({
    ...{ statement: Number(n), kind: "claim", evidence: [1] },
    ...{ grounds: "It is wider than the source.", verdict: "overstated" },
  }));
  return { json: { rulings } };
}

const check = (cli: Cli, files: Files, ...options: string[]): Promise<Report> =>
  cli.json("verify", "--file", join(folderOf(files), Object.keys(files)[0] ?? ""), ...options);
const outcomes = ({ claims }: Report): string[] => claims.map(({ outcome }) => outcome);

beforeAll(async () => {
  [server, held] = await Promise.all([startModelServer(overstating), Cli.holding(PAPERS)]);
});
afterAll(() => server.close());

test("numbered citations are reported in order, and the report ends with what she lacks", async () => {
  const cli = held.fork();
  const main = cli.git("rev-parse", "main");
  const report = await check(cli, { "a.md": NUMBERED });
  expect(outcomes(report)).toEqual(["supported", "not-in-source", "not-held", "unclear"]);
  expect(report.claims[0]?.quotations[0]?.text).toBe(`${TEA}.`);
  expect(report.claims[1]).toMatchObject({ miscited: true, source: expect.stringContaining("Reed") });
  expect(await cli.text("verify", "--file", fileOf("a.md", NUMBERED))).toMatch(/you lack\s+.*Moss B.*\s*$/);
  expect(cli.git("rev-parse", "main")).toBe(main);
  expect((await cli.run("check")).code).toBe(0);
  expect((await cli.run("replay")).code).toBe(0);
});

test("a letter after the year is resolved by her list, and without one it is marked", async () => {
  const text = `${TEA} (Vale, 2020b, p. 1204). Vale (2020a) found that ${JAM}. ${OAT} (Moss 2001; Reed, 2019). ${TEA} (Vale 2020a, b).\n`;
  const list = "\n# References\n\nVale, J. (2020a). Jam and memory.\n\nVale, J. (2020b). Tea and sleep.\n";
  const listed = await check(held.fork(), { "a.md": text + list });
  expect(outcomes(listed)).toEqual(["supported", "supported", "supported", "partly-confirmed"]);
  expect(listed.claims[3]?.citations).toHaveLength(2);
  expect(listed.lacking).toEqual([{ name: "Moss (2001)", entry: null, sentences: 1 }]);
  expect((await check(held.fork(), { "a.md": text })).claims[0]?.citations[0]?.standing).toBe("ambiguous");
});

test("one wrong citation among several does not pass", async () => {
  const report = await check(held.fork(), { "a.md": NUMBERED.replace("[1]", "[1, 2]") });
  expect(report).toMatchObject({ score: 0 });
  expect(report.claims[0]).toMatchObject({
    outcome: "partly-confirmed",
    citations: [{ note: null }, { note: expect.stringMatching(/None of the evidence.*Reed/) }],
  });
});

test("a work that is cited with another must have one of the sentence's numbers", async () => {
  const cli = held.fork(server.env("anthropic"));
  await cli.add({ "ash.md": paper("More tea", "Cy Ash", 2018, TEA.replace("20", "35")) }, "--merge");
  server.script = ({ text }) => {
    const evidence = [...text.matchAll(/^\{(\d+)\} Green tea/gm)].map(([, n]) => Number(n));
    return {
      json: { rulings: [{ statement: 1, kind: "claim", verdict: "supported", grounds: "", evidence }] },
    };
  };
  const text = NUMBERED.replace(/\[1\]\..*/, "[1, 2].").replace(/Reed A.*/, "Ash C. More tea. 2018.");
  const { claims } = await check(cli, { "a.md": text }, "--yes").finally(() => {
    server.script = overstating;
    server.calls.length = 0;
  });
  expect(claims).toMatchObject([
    {
      outcome: "partly-confirmed",
      citations: [{ note: null }, { note: expect.stringMatching(/Ash.*numbers/) }],
    },
  ]);
});

test("the page that she gives is compared with the evidence's, however she cites", async () => {
  const cli = held.fork();
  const FIG = "Dried figs relieved gout in sailors";
  const pdf = pdfOf([`# Figs at sea\n\n${PROSE}`, `${PROSE}\n\n${FIG}.`], {
    labels: "0 << /S /D /St 417 >>",
  });
  const bib = "@article{figs, author={Ash, Cy}, title={Figs at sea}, year={2018}, file={figs.pdf}}";
  await cli.add({ "figs.pdf": pdf, "r.bib": bib }, "--merge");
  const ways = [
    " (Ash 2018, p. #).",
    " (Ash 2018: #).",
    " [@figs, p. #].",
    " [@figs, #].",
    " [1, p. #].",
    ".[^a#]",
    ".[^b#]",
  ];
  const pages = ["418", "417", "416–19"];
  const sentences = ways.flatMap((way) => pages.map((page) => FIG + way.replace("#", page)));
  const notes = pages.map(
    (page) =>
      `[^a${page}]: Cy Ash, “Figs at sea,” *Joints* 3 (2018): ${page}.\n[^b${page}]: Ibid., ${page}.\n`,
  );
  const text = `${sentences.join("\n\n")}\n\n${OAT} (Reed 2019, p. 2).\n\n${notes.join("")}\n# References\n\n1. Ash C. Figs at sea. 2018.\n`;
  const report = await check(cli, { "a.md": text });
  expect(outcomes(report)).toEqual([
    ...ways.flatMap(() => ["supported", "other-page", "supported"]),
    "supported",
  ]);
  expect(report.claims[1]?.citations[0]?.note).toBe(
    "You give p. 417 for Ash (2018), and the evidence is on p. 418.",
  );
  expect(report.claims.at(-1)?.citations[0]?.note).toContain("was not checked");
  const tex = String.raw`\begin{document}${FIG} \citep[p.~417]{figs}. ${FIG} \autocite[see][418]{figs}.\end{document}`;
  expect(outcomes(await check(cli, { "a.tex": tex }))).toEqual(["other-page", "supported"]);
});

test.each([
  [
    "author and year",
    ["(Vale, 2020b)", "(Reed, 2019)"],
    "",
    ["Vale, J. (2020b). Tea and sleep.", "Reed, A. (2019). Oats at night."],
  ],
  [
    "brackets",
    ["[1]", "[2]"],
    "",
    ["[1]\tJ. Vale, “Tea and sleep,” 2020.", "[2]\tA. Reed, “Oats at night,” 2019."],
  ],
  [
    "raised numbers",
    ["1", "2"],
    '<w:vertAlign w:val="superscript"/>',
    ["1.\tVale, J. Tea and sleep. Sleep 3, 1–9 (2020).", "2.\tReed, A. Oats at night. Foods 1, 2–3 (2019)."],
  ],
])("Zotero's fields in Word are read as they are printed: %s", async (_, marks, look, entries) => {
  const run = (words: string, how = ""): string =>
    `<w:r><w:rPr>${how}</w:rPr><w:t xml:space="preserve">${words.replace("\t", "</w:t><w:tab/><w:t>")}</w:t></w:r>`;
  const stage = (type: string): string => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const opening = (code: string): string =>
    `${stage("begin")}<w:r><w:instrText> ADDIN ${code} </w:instrText></w:r>${stage("separate")}`;
  const item =
    'ZOTERO_ITEM CSL_CITATION {"citationItems":[{"itemData":{"abstract":"Figs cure gout (Moss, 2001)."}}]}';
  const sentences = [TEA, JAM].map(
    (words, at) =>
      run(words + (look ? "" : " ")) + opening(item) + run(marks[at] ?? "", look) + stage("end") + run(". "),
  );
  // The list is one field, which begins in its first entry and ends in a paragraph of its own.
  const list = entries.map(
    (entry, at) => (at ? "" : opening('ZOTERO_BIBL {"custom":[]} CSL_BIBLIOGRAPHY')) + run(entry),
  );
  const body = [sentences.join(""), ...list, stage("end")].map((runs) => `<w:p>${runs}</w:p>`).join("");
  const docx = zipSync({ "word/document.xml": strToU8(`<w:document><w:body>${body}</w:body></w:document>`) });
  const report = await check(held.fork(), { "a.docx": Buffer.from(docx) });
  expect([...outcomes(report), report.uncited]).toEqual(["supported", "not-in-source", 0]);
});

test("a sentence that runs over the end of a page is checked whole", async () => {
  const pdf = pdfOf([
    `${PROSE}\n\nIt is a myth, and never true, that`,
    `${OAT.toLowerCase()} (Reed 2019).\n\n${PROSE}`,
  ]);
  const { claims } = await check(held.fork(), { "a.pdf": pdf });
  expect(claims).toMatchObject([
    { text: `It is a myth, and never true, that ${OAT.toLowerCase()} (Reed 2019).` },
  ]);
  expect(claims[0]?.outcome).not.toBe("supported");
});

test("with no key, a mere likeness to another work does not show that the cited one is silent", async () => {
  const text = "In older adults, green tea shortened sleep (Reed, 2019).\n";
  expect((await check(held.fork(), { "a.md": text })).claims).toMatchObject([
    { outcome: "unconfirmed", miscited: true, source: expect.stringContaining("Vale") },
  ]);
});

test("two names before “et al.” are one citation", async () => {
  const text = `${OAT} (Reed, Moss, et al. 2019).\n\n# References\n\nReed, A., Moss, B., and Ash, C. 2019. Oats at night.\n`;
  expect(outcomes(await check(held.fork(), { "a.md": text }))).toEqual(["supported"]);
});

test("keys are resolved by a .bib file, by thebibliography and by Carrel's own export", async () => {
  const cli = held.fork();
  const own = /reed2019-\w+/.exec(await cli.text("export", "bibtex"))?.[0];
  const bib = "@article{tea_1, author={Vale, Jo}, title={Tea and sleep}, year={2020}}";
  const markdown = `${TEA} [@tea_1, p. 4]. @${own} found that ${OAT}. Figs cure gout [@lost].`;
  expect(outcomes(await check(cli, { "a.md": markdown, "r.bib": bib }))).toEqual([
    "supported",
    "supported",
    "unclear",
  ]);
  const tex = String.raw`\documentclass{article}\begin{document}
${TEA}~\citep[p.~4]{tea_1}. \input{part}
\bibliography{lib/r}
\begin{thebibliography}{9}\bibitem{jam} J. Vale. \newblock Jam and memory. 2020.\end{thebibliography}\end{document}`;
  const files = { "a.tex": tex, "part.tex": String.raw`${JAM} \parencites[3]{jam}{lost}.`, "lib/r.bib": bib };
  const report = await check(cli, files);
  expect(outcomes(report)).toEqual(["supported", "supported"]);
  expect(report.claims[1]?.citations.map(({ standing }) => standing)).toEqual(["held", "unresolved"]);
});

test("a footnote cites for the sentence that it hangs on, unless it makes a claim of its own", async () => {
  const text = `${TEA}.[^1] ${JAM}.[^2] We go on.[^3]\n\n[^1]: Jo Vale, “Tea and sleep,” *Sleep* 3 (2020): 4.\n[^2]: Ibid., 5.\n[^3]: ${OAT} (Reed 2019).\n`;
  expect(outcomes(await check(held.fork(), { "a.md": text }))).toEqual([
    "supported",
    "not-in-source",
    "supported",
  ]);
});

test("offline, a paraphrase is not called absent, and a held copy does not support itself", async () => {
  const cli = held.fork();
  const text = "# Mine\n\nPorridge is kind to the arteries of nurses (Reed 2019).\n";
  await cli.add({ "mine.md": text }, "--merge");
  const report = await check(cli, { "a.md": text });
  expect(report.claims).toMatchObject([{ outcome: "unconfirmed", miscited: false, evidence: [] }]);
  expect(report.notes[0]).toContain("is a copy of this text");
  expect((await cli.say("/verify --file mine.md")).reply?.text).toContain("1. Not confirmed by its wording");
});

test("a draft is checked, and a retracted source is named", async () => {
  const cli = held.fork();
  await cli.say("/retract oat.md It was invented");
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  await cli.json("merge", String(Math.max(...proposals.map(({ number }) => number))));
  await cli.say(`/draft as one\n${OAT} (Reed 2019).`);
  expect(await cli.text("verify", "--draft", "one")).toMatch(/Source retracted.*It was invented/s);
});

test("the cost comes first, and after an outage or an edit only what is missing is paid for", async () => {
  const cli = held.fork(server.env("anthropic"));
  const key = `sk-ant-api03-${"aB3d".repeat(24)}`;
  const text = `${Array.from({ length: 14 }, (_, n) => `Oat bran helps all of group ${n} (Reed 2019).`).join(" ")} See ${key}.`;
  expect(await check(cli, { "a.md": text })).toMatchObject({ status: "estimated", estimate: { calls: 2 } });
  expect(server.calls).toHaveLength(0);

  server.script = (call) => (server.calls.length > 1 ? { status: 401 } : overstating(call));
  const stopped = await cli.run("verify", "--file", fileOf("a.md", text), "--yes");
  expect(stopped).toMatchObject({ code: 1, stdout: expect.stringContaining("stopped early") });

  server.script = overstating;
  server.calls.length = 0;
  expect(outcomes(await check(cli, { "a.md": text }, "--yes"))).toEqual(Array(14).fill("overstated"));
  expect(server.calls.map((call) => call.text.match(/^Statement \d/gm)?.length)).toEqual([2]);
  expect((await check(cli, { "a.md": `${text} The end.` })).status).toBe("done");
  expect(cli.git("log", "-p", "record")).not.toContain(key);
  expect((await cli.run("replay")).code).toBe(0);
});

test("bad input is refused with a remedy", async () => {
  const cli = held.fork();
  expect((await cli.failure("verify", "--file", fileOf("a.docx", ""))).message).toContain("empty");
  expect((await cli.failure("verify", "A claim.", "--file", "a.md")).code).toBe("usage");
});
