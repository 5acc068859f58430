import { describe, expect, test } from "vitest";
import { pngOf } from "../../../src/base/core/picture.ts";
import { useScene } from "../../kernel/reconciler/scene.ts";

const PNG = pngOf(new Uint8Array(40 * 20 * 4).fill(200), 40, 20, 256);

describe("on GitHub", () => {
  const scene = useScene();

  test("a paper gets a link to the upload page, and no model is asked until she asks again", async () => {
    const { web, owner, repo } = scene.repo.address;
    const paper = `[paper.pdf](${web}/user-attachments/files/12345/paper.pdf)`;
    const thread = await scene.open(`Please add this paper. ${paper}`);
    expect(scene.replies(thread)).toEqual([
      expect.stringContaining(`(${web}/${owner}/${repo}/upload/main/store/inbox)`),
    ]);
    expect(await scene.say(thread, `/verify ${paper}`)).toContain("GitHub lets no bot download");
    expect(scene.models.calls).toEqual([]);
    expect(await scene.say(thread, "/retry t1")).toMatch(
      /You are welcome[\s\S]*The attached file was not read/,
    );
  });

  test("a file on a proposal's pull request is said to be unread", async () => {
    const { pull } = await scene.propose("Tea goes with biscuits.");
    const paper = `[paper.pdf](${scene.repo.address.web}/user-attachments/files/6/paper.pdf)`;
    expect(await scene.say(pull.number, `See ${paper}`)).toMatch(/was not read.*upload\/main\/store\/inbox/);
  });

  test.each(["anthropic", "openai"] as const)("a picture is shown to a model of %s", async (provider) => {
    scene.keys = [provider];
    // After an aside, two messages in a row are hers, and are sent as one.
    const thread = await scene.open("/aside Pictures");
    const reply = await scene.say(thread, `What is this?\n\n${scene.github.pictures.paste(PNG)}`);
    const shown = scene.performances.at(-1)?.messages.at(-1)?.pictures;
    expect(shown).toEqual([PNG.toString("base64")]);
    expect(reply).toContain("was given 1 attached picture");
  });

  test("she and the model are told of a picture that cannot be read", async () => {
    const thread = await scene.open(`And this? ${scene.github.pictures.paste(Buffer.from("GIF89a"))}`);
    expect(scene.performances.at(-1)?.text).toContain("1 picture that you cannot see");
    expect(scene.replies(thread)).toEqual([expect.stringContaining("was not shown. Carrel reads JPEG")]);
  });

  test("a picture past the limit is left out, and the limit is named", async () => {
    const large = Buffer.concat([PNG], 20 * 1024 * 1024 + 1);
    const thread = await scene.open(`And this? ${scene.github.pictures.paste(large)}`);
    expect(scene.replies(thread)).toEqual([expect.stringContaining("over the limit of 20 MiB")]);
  });

  test("she is told when no model takes pictures, and the record replays", async () => {
    scene.keys = [];
    const thread = await scene.open(`Or this? ${scene.github.pictures.paste(PNG)}`);
    expect(scene.replies(thread)).toEqual([expect.stringContaining("takes no pictures")]);
    await scene.expectSound();
  });
});
