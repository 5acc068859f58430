import { expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { startModelServer } from "../../support/model-server.ts";
import { benchFor } from "../../support/workbench.ts";

const ruling = {
  statement: 1,
  kind: "claim",
  evidence: [1],
  grounds: "It says less.",
  verdict: "overstated",
};

test("an uploaded manuscript is checked with its bibliography, once she has seen the cost", async () => {
  const server = await startModelServer(() => ({ json: { rulings: [ruling] } }));
  const held = await Cli.holding({
    "oat.md": "# Oats at night\n\nOat bran lowered cholesterol in nurses.\n",
  });
  const bench = await benchFor(held.fork(server.env("anthropic")));
  try {
    expect(await bench.page("/manuscript")).toContain('type="file"');
    const form = new FormData();
    form.append("files", new File(["Oat bran lowers cholesterol in \\<b>everyone [@oat]."], "a.md"));
    form.append("files", new File(["@article{oat, title={Oats at night}}"], "a.bib"));
    const told = await (await bench.post("/manuscript", form)).text();
    expect(told).toContain("takes 1 call");
    expect(server.calls).toHaveLength(0);

    const accepted = /name="accepted" value="([^"]+)"/.exec(told)?.[1] ?? "";
    const report = await (await bench.post("/manuscript", { accepted })).text();
    expect(report).toMatch(/Checking sentences 1 to 1 of 1.*1\. Overstated.*<\/html>/s);
    expect(report).not.toContain("<b>");
    expect((await bench.post("/manuscript", new FormData())).status).toBe(400);
  } finally {
    await Promise.all([bench.close(), server.close()]);
  }
});
