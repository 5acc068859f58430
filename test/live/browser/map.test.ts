import { beforeAll, expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { propose } from "../../support/mapped-library.ts";
import { bench, follow, inBrowser, page, press, SCREENS, see, visit } from "./visit.ts";

let cli: Cli;
inBrowser();
beforeAll(async () => {
  cli = await Cli.holding();
  const edges = Array.from(
    { length: 80 },
    (_, place) => `drought ${place % 2 ? "raises" : "lowers"} crop-${place}`,
  );
  await cli.json("merge", await propose(cli, ...edges, "drought raises crop-0", "crop-0 related soil"));
});

interface Seen {
  zoom: number;
  /** From the middle of the box, by name, or for an edge by its address. */
  at: Record<string, { x: number; y: number }>;
  outside: number;
}

/** What the canvas shows, as Cytoscape has it. */
async function drawn(): Promise<Seen> {
  await page.locator("#picture:not([aria-busy])").waitFor();
  return page.evaluate(`(() => {
    const { cy } = document.querySelector(".picture-box")._cyreg;
    const from = ({ x, y }) => ({ x: Math.round(x - cy.width() / 2) || 0, y: Math.round(y - cy.height() / 2) || 0 });
    const at = cy.elements().map((one) => one.isNode() ? [one.data("label"), from(one.renderedPosition())] : [one.data("url"), from(one.renderedMidpoint())]);
    const isOut = ({ x1, y1, x2, y2 }) => x1 < 0 || y1 < 0 || x2 > cy.width() || y2 > cy.height();
    return { zoom: cy.zoom(), at: Object.fromEntries(at), outside: cy.nodes().filter((node) => isOut(node.renderedBoundingBox())).length };
  })()`);
}

async function choose(name: string, byTouch: boolean | undefined): Promise<void> {
  const { x = 0, y = 0 } = (await drawn()).at[name] ?? {};
  const box = page.locator(".picture-box");
  const { width = 0, height = 0 } = (await box.boundingBox()) ?? {};
  await box[byTouch ? "tap" : "click"]({ position: { x: width / 2 + x, y: height / 2 + y } });
}

test.each(SCREENS)("a concept with 81 edges on %s", async (_, options) => {
  await visit(cli, options);
  await follow("Map");
  expect((await drawn()).outside).toBe(0);
  await page.locator("#concepts ~ ul").getByRole("link", { name: "drought" }).click();
  await see("81 of 81 edges drawn");
  const opened = await drawn();
  expect(opened.at.drought).toEqual({ x: 0, y: 0 });
  expect(opened.zoom).toBeGreaterThanOrEqual(0.9);
  if (!options.hasTouch) expect(opened.outside).toBe(0);
  const caption = page.locator("#picture .caption");
  expect(await caption.textContent()).toMatch(options.hasTouch ? /out of view/ : /^Choose/);

  await press("Zoom in");
  expect((await drawn()).zoom).toBeGreaterThan(opened.zoom);
  await press("Look left");
  await page.locator(".picture-box").press("ArrowUp");
  expect((await drawn()).at.drought).toEqual({ x: 90, y: 90 });
  await press("Fit");
  expect(await drawn()).toMatchObject({ outside: 0, at: { drought: { x: 0, y: 0 } } });
  expect(await caption.textContent()).toMatch(/^Choose/);

  const box = page.locator(".picture-box");
  await box.hover();
  const { x = 0, y = 0, width = 0, height = 0 } = (await box.boundingBox()) ?? {};
  const middle = { x: x + width / 2, y: y + height / 2 };
  if (options.hasTouch) {
    const { zoom } = await drawn();
    const fingers = await page.context().newCDPSession(page);
    for (const [type, apart] of [
      ["touchStart", 20],
      ["touchMove", 40],
      ["touchMove", 70],
    ] as const)
      await fingers.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: [-1, 1].map((side) => ({ x: middle.x + side * apart, y: middle.y - 60 })),
      });
    await fingers.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    expect((await drawn()).zoom).toBeGreaterThan(zoom);
  } else {
    await page.mouse.down();
    await page.mouse.move(middle.x + 60, middle.y, { steps: 4 });
    await page.mouse.up();
    expect((await drawn()).at.drought?.x).toBeGreaterThan(20);
  }

  await page.goto(`${bench.origin}/map?node=crop-0`);
  await choose("/map/edges/1", options.hasTouch);
  await see("Contradicted by", "#panel");
  await press("Close");
  await choose("soil", options.hasTouch);
  await page.waitForURL(/node=soil/);
  expect((await drawn()).at.soil).toEqual({ x: 0, y: 0 });
});
