import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { pictureFrom } from "../../../src/features/attachments/pictures.ts";

const [RED, BLACK, WHITE] = ["ff0000", "000000", "ffffff"];
/** Each is coloured in its left half, and white or clear in its right. */
const read = (name: string): Buffer => readFileSync(new URL(`pictures/${name}`, import.meta.url));

test.each([
  ["translucent.png", 2000, 1250, RED],
  ["grey.png", 2000, 83, BLACK],
  ["palette.png", 2000, 83, RED],
  ["plain.png", 2000, 83, RED],
  ["turned.jpg", 1000, 2000, RED],
])("%s is drawn upright, on white, at %i by %i", async (name, width, height, colour) => {
  const made = await pictureFrom(read(name));
  if ("problem" in made) throw new Error(made.problem);
  const { png } = made;
  const rows = inflateSync(png.subarray(41, 41 + png.readUInt32BE(33)));
  const at = (x: number, y: number): string => {
    const start = y * (1 + 3 * width) + 1 + 3 * x;
    return rows.toString("hex", start, start + 3);
  };
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([width, height]);
  expect([at(width - 9, 9), at(9, height - 9)]).toEqual(height > width ? [colour, WHITE] : [WHITE, colour]);
});

test.each(["plain.png", "turned.jpg"])("%s is refused in words when it is cut short", async (name) => {
  for (const length of [0, 3, 20, 60])
    expect(await pictureFrom(read(name).subarray(0, length))).toEqual({
      problem: expect.stringContaining("Save it"),
    });
});
