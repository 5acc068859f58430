import { describe, expect, test } from "vitest";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { type Seats, scriptOf, seatOf } from "../../support/sittings.ts";
import { claiming, councillors, THREE } from "./council-script.ts";

describe("a sitting in an issue", () => {
  const scene = useScene();
  const play = (seats: Seats): void => {
    scene.models.calls.length = 0;
    scene.models.script = scriptOf(() => seats);
  };
  const seatsCalled = () => scene.models.calls.flatMap((call) => seatOf(call) ?? []).sort();

  test("is announced before any call, and ends in one checked comment that links to its folder", async () => {
    let announced = "";
    play((seat, call) => {
      announced ||= scene.replies(1).join();
      return claiming(seat, call);
    });
    const thread = await scene.open(THREE);
    expect(announced).toContain("It will make 4 calls");
    const [, result, ...more] = scene.replies(thread);
    expect(more).toEqual([]);
    expect(result).toMatch(
      /half the bed[\s\S]*\[The full minutes\]\(\S*record\/sittings\/00\/00\/000001-council\/full-minutes\.md\)[\s\S]*\d+%/,
    );
    await scene.attend();
    expect([scene.replies(thread).length, seatsCalled().length]).toEqual([2, 4]);
  });

  test("hears /adjourn from a writer while its own run is still going", async () => {
    play((seat, call) => {
      if (seat === "user") scene.repo.comment(scene.bob, 1, "/adjourn enough");
      return councillors(seat, call);
    });
    expect(await scene.say(1, THREE)).toMatch(
      /Adjourning sitting 2[\s\S]*Adjourned|Adjourned[\s\S]*Adjourning sitting 2/,
    );
    expect(seatsCalled()).toEqual(["sceptic", "theory", "user"]);
  });

  test("is taken over from a stalled worker, whose finished calls are not made again", async () => {
    let stalled = false;
    play(async (seat, call) => {
      if (seat === "The synthesiser" && !stalled) {
        stalled = true;
        scene.github.clock.advance(16 * 60);
        await scene.attend({ cache: await scene.hosted.folder() });
      }
      return councillors(seat, call);
    });
    const posted = await scene.say(1, THREE);
    expect(posted.match(/was stopped before its end, and now goes on/g)).toHaveLength(1);
    expect(posted.match(/### The answer/g)).toHaveLength(1);
    expect(seatsCalled()).toEqual(["The synthesiser", "The synthesiser", "sceptic", "theory", "user"]);
    await scene.expectSound();
  });
});
