import { expect, test } from "vitest";
import { useScene } from "../../../kernel/reconciler/scene.ts";
import { pdfOf } from "../../../support/pdf.ts";
import { arxivPaper } from "../identify/catalogues.ts";
import { type Page, useWeb } from "./web.ts";

const web = useWeb();
const scene = useScene();

test("/add opens a pull request that brings the paper, and an edited comment downloads nothing", async () => {
  const { repo, ada, bob } = scene;
  scene.env = web.env;
  web.pages = {
    "/arxiv/api/query": arxivPaper() as Page,
    "/arxiv/pdf/2101.00010": {
      body: pdfOf([
        `Ninety Years of Northern Tides\n\nAda Reed\n\n${"The gauge was read daily. ".repeat(20)}`,
      ]),
    },
  };
  const settings = (await repo.read("main", "carrel.yml")) ?? "";
  await repo.push(ada, "main", { "carrel.yml": settings.replace("look-ups: false", "look-ups: true") });
  const { number: thread } = repo.openIssue(ada, "Reading", "/aside To read");
  const { comment } = repo.comment(ada, thread, "/aside Later");
  await scene.attend();
  repo.editComment(bob, comment, "/add 2101.00010");
  await scene.attend();
  expect(scene.replies(thread).join()).toContain("edited comment");
  expect(web.requests).toEqual([]);

  expect(await scene.say(thread, "/add 2101.00010", bob)).toMatch(/Northern Tides.*preprint.*pull request/s);
  expect(repo.pull(thread + 1).body).toContain("Ninety Years of Northern Tides");
  await repo.merge(ada, thread + 1);
  expect(await scene.say(thread, "/add 2101.00010")).toContain("You hold it already");
  expect(scene.models.calls).toEqual([]);
  await scene.expectSound();
});

test("a paper that was lost with its runner is fetched again, and is said to be proposed", async () => {
  const { repo, ada, github, hosted } = scene;
  const text = `Ninety Years of Baltic Ice\n\nAda Reed\n\n${"The gauge was read hourly. ".repeat(20)}`;
  const listing = arxivPaper() as Page;
  web.pages = {
    "/arxiv/api/query": {
      ...listing,
      body: String(listing.body)
        .replaceAll("2101.00010", "2101.00020")
        .replace("Northern Tides", "Baltic Ice"),
    },
    "/arxiv/pdf/2101.00020": { body: pdfOf([text]) },
  };
  const { number: thread } = repo.openIssue(ada, "More reading", "/add 2101.00020");
  github.fail({ on: /^PUSH .*proposal/, how: "before", times: Infinity });
  await expect(scene.attend({ cache: await hosted.folder() })).rejects.toMatchObject({
    code: "home-unreachable",
  });
  github.clearFaults();
  await scene.attend();

  const [pull] = repo.openPulls();
  expect(pull.body).toContain("Baltic Ice");
  expect(scene.replies(thread)).toEqual([expect.stringMatching(/Downloaded[^`]*This is now proposed/)]);
  await repo.merge(ada, pull.number);
});

test("a change that was answered, and then lost with its runner, raises a finding after an hour", async () => {
  const { repo, ada, github, hosted } = scene;
  await scene.attend();
  const command = "/correct arXiv_2101.00020-preprint.pdf year 2019 It was undated";
  const { number: thread } = repo.openIssue(ada, "A slip", command);
  github.fail({ on: /^PUSH .*proposal/, how: "before", times: Infinity });
  await expect(scene.attend({ cache: await hosted.folder() })).rejects.toMatchObject({
    code: "home-unreachable",
  });
  github.clearFaults();
  const stranded = async () =>
    (await scene.events("finding.raised")).filter(({ kind }) => kind === "files-not-sent");
  await scene.attend();
  expect(await stranded()).toEqual([]);

  github.clock.advance(3600);
  await scene.attend();
  await scene.attend();
  expect(await stranded()).toMatchObject([{ message: expect.stringMatching(/Baltic Ice.*again/) }]);
  expect(repo.openPulls()).toEqual([]);

  await scene.say(thread, command);
  expect(repo.openPulls().map(({ body }) => body)).toEqual([expect.stringContaining("2019")]);
  await scene.expectSound();
});
