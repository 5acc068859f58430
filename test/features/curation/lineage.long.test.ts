import { describe, expect, test } from "vitest";
import { mergeNewest, newestPull } from "../../kernel/proposals/pulls.ts";
import { ALL_PASS, useScene } from "../../kernel/reconciler/scene.ts";
import { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import { isPerformer, latestWords } from "../../support/sample-cast.ts";
import { material, numbersOf, roleOf } from "../../support/stage.ts";

/** Each paper has two findings, and each finding joins three things, from which the scribe draws two edges. */
const PAPERS: Record<string, string[]> = {
  Lichens: ["Lichen shelters mites and tardigrades", "Granite weathers gneiss and feldspar"],
  Estuaries: ["Eelgrass feeds geese and snails", "Silt smothers oysters and cockles"],
  Glaciers: ["Meltwater lubricates bedrock and moraine", "Firn traps methane and argon"],
};
const FINDINGS = Object.values(PAPERS).flat();
const firstWord = (finding: string): string => finding.split(" ")[0] ?? "";

function scholars(call: Call): Reply {
  const shown = isPerformer(call)
    ? latestWords(call).split("What of").at(-1)
    : material(call).split("# Question").at(-1);
  const finding = FINDINGS.find((one) => shown?.includes(firstWord(one))) ?? "";
  const rulings = (kind: string, heading: RegExp): Reply => ({
    json: {
      rulings: [...material(call).matchAll(heading)].map(([, number, words = ""]) => {
        const evidence = numbersOf(call, FINDINGS.find((one) => words.includes(firstWord(one))) ?? "?");
        return { [kind]: Number(number), evidence, grounds: "", verdict: "supported" };
      }),
    },
  });
  const [subject, , first, , second] = finding.split(" ");
  const last = call.messages.at(-1);
  return {
    performer: (): Reply =>
      last?.role === "tool"
        ? { text: `${finding} ${/\[S\d+\]/.exec(last.text)?.[0] ?? ""}.` }
        : { tool: { name: "consult_research", input: { question: finding } } },
    librarian: () => ({ json: { evidence: numbersOf(call, finding), report: "" } }),
    verifier: () => rulings("statement", /^Statement (\d+): (.*)/gm),
    "edge-verifier": () => rulings("edge", /^# Edge (\d+): (.*)/gm),
    scribe: () => ({
      json: {
        edges: [first, second].map((object) => ({
          evidence: numbersOf(call, finding),
          subject,
          operator: "related",
          object,
          mechanism: null,
        })),
      },
    }),
    auditor: () => ({ json: { wrong: [], missed: [] } }),
  }[roleOf(call)]();
}

describe("a paper is retracted", () => {
  const scene = useScene();
  const replies: string[] = [];
  let thread = 0;
  const named = (text: string): string[] =>
    [...text.matchAll(/^- (?:(Edge \d+):|.*\((t\d+)\)|The draft `(.*)`)/gm)].map(
      ([, edge, turn, draft]) => edge ?? turn ?? draft ?? "",
    );
  const ask = async (finding: string, as = scene.ada): Promise<string> => {
    const shown = await scene.say(thread, `What of ${firstWord(finding)}?`, as);
    return /(t\d+), in reply/.exec(shown)?.[1] ?? "";
  };

  test("two people build a dozen edges and two drafts on three papers", async () => {
    const { repo, ada, bob, github } = scene;
    scene.models.script = scholars;
    const clone = new Cli(await scene.hosted.clone(), { GITHUB_SERVER_URL: github.url, GH_TOKEN: ada.token });
    await clone.add(
      Object.fromEntries(
        Object.entries(PAPERS).map(([title, found]) => [
          `${title}.md`,
          `# ${title}\n\n${found.join(".\n\n")}.\n`,
        ]),
      ),
    );
    thread = await scene.open("/aside Field notes.");
    await mergeNewest(scene);
    for (const [place, finding] of FINDINGS.entries())
      repo.comment(place % 2 ? bob : ada, thread, `What of ${firstWord(finding)}?`);
    await scene.attend();
    replies.push(...scene.replies(thread).flatMap((shown) => /(t\d+), in reply/.exec(shown)?.[1] ?? []));
    await mergeNewest(scene);
    expect(await scene.files("main", "map")).toHaveLength(12);

    replies.push(await ask(FINDINGS[3] ?? "", bob));
    await scene.say(thread, `/draft ${replies[2]} as shore\n/draft ${replies[0]} as rocks`);
  });

  test("the blast radius names exactly what leaned on it, and so does the pull request", async () => {
    const radius = ["Edge 5", "Edge 6", "Edge 7", "Edge 8", replies[2], replies[3], replies[6], "shore"];
    expect(named(await scene.say(thread, "/blast-radius Estuaries.md"))).toEqual(radius);
    expect(named(await scene.say(thread, "/blast-radius 7"))).toEqual([replies[6]]);

    await scene.say(thread, "/retract Estuaries The data were invented", scene.bob);
    expect(named(newestPull(scene).body)).toEqual(radius);
    expect(scene.checksOn(newestPull(scene))).toEqual(ALL_PASS);
  });

  test("once she merges, it stays readable, and the verifier stops accepting it", async () => {
    const claim = `/verify ${FINDINGS[2]}.`;
    expect(await scene.say(thread, claim)).toContain("**100%**");
    await mergeNewest(scene);
    expect(await scene.say(thread, claim)).not.toContain("Supported");
    expect(await scene.repo.git.run(["grep", "-l", "Eelgrass", "main", "--", "store/access"])).toContain(
      ".md",
    );
    await scene.expectSound();
  });

  test("old comments and the merged pull request now say so, and those on other papers do not", async () => {
    const shown = (id = ""): string =>
      scene.replies(thread).find((one) => one.includes(`${id}, in reply`)) ?? "";
    expect(shown(replies[2])).toMatch(/\*\*retracted\*\*[\s\S]*~~100%~~[\s\S]*The data were invented/);
    expect(shown(replies[0])).toContain("**100%**");
    expect(shown(replies[0])).not.toContain("retracted");
    expect(scene.replies(thread).find((one) => one.includes("**Supported"))).toContain(
      "rests on a retracted source",
    );
    const pulls = scene.repo.pulls().map(({ body }) => body);
    expect(pulls.join()).toContain("Edges 5, 6, 7 and 8 have no evidence left");
  });
});
