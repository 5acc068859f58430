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
