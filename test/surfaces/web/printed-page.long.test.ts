import { expect, test } from "vitest";
import { pdfOf } from "../../support/pdf.ts";
import { consulting, FACT, QUESTION, stageFor } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";

const stage = stageFor({ "straw.md": "# Straw\n\nStraw is cheap.\n" });

test("a citation gives the printed page, and its link opens the sheet on which that is printed", async () => {
  const cli = stage.open({ performer: consulting("mulch soil", `${FACT} [S1].`) });
  const pages = ["# Gardens in dry summers\n\nRain was scarce.", "Wells ran low.", `${FACT}.`, "Frost came."];
  const pdf = pdfOf(pages, { labels: "0 << /S /D /St 417 >>" });
  await cli.add({ "gardens.pdf": pdf }, "--merge");
  const bench = await benchFor(cli);
  try {
    const chat = await (await bench.post("/say", { text: QUESTION })).text();
    const citation = /<a href="(\/passage\?at=doc[^"]+)">[^<]*p\. 419/.exec(chat)?.[1];
    expect(citation).toBeDefined();
    const passage = await bench.page(citation ?? "");
    const [, master = "", sheet] =
      /href="(\/masters\/\w+)#page=(\d+)"[^>]*>Open the PDF at page 419</.exec(passage) ?? [];
    expect(sheet).toBe("3");
    expect(Buffer.from(await (await bench.get(master)).arrayBuffer())).toEqual(pdf);
  } finally {
    await bench.close();
  }
});
