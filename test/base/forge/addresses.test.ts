import { isAbsolute } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { addressOfRemote, cloneUrl, giteaAddress } from "../../../src/base/forge/address.ts";
import { readAddress } from "../../../src/features/backup/address.ts";
import { mangled, unlessRefused } from "../../support/mangled.ts";
import { seeded } from "../../support/seeded.ts";

const SEEDED = seeded(10, 300);

test("the address of a backup or a copy is refused, or kept in a form that reads as the same", () => {
  const sound = [
    "file:///disk/my%20library.git",
    "../backup",
    "https://host.example/a.git",
    "git@host:a",
    "drive:a",
  ];
  const property = fc.property(
    fc.constantFrom("backup", "copy"),
    fc.oneof(...sound.map(mangled)),
    (kind, typed) => {
      const kept = unlessRefused(() => readAddress(kind, typed, "/home"));
      if (kept === null) return;
      expect(kept).not.toMatch(/^-|\p{Cc}/u);
      if (!isAbsolute(kept)) expect(readAddress(kind, kept, "/elsewhere")).toBe(kept);
    },
  );
  fc.assert(property, SEEDED);
});

test("a file address is read as git reads it", () => {
  const read = (typed: string): string => readAddress("backup", typed, "/home");
  expect(read("file:///disk/my%20library")).toBe("/disk/my library");
  for (const name of ["100%", "my%'20library", "copy#2", "why?"])
    expect(read(`file:///disk/${name}`)).toBe(`/disk/${name}`);
  expect(() => read("file:///disk/a%0Ab")).toThrow("line break");
});

test("a remote is on GitHub or not, and its address gives a remote that means the same", () => {
  const sound = ["https://me:secret@github.com/owner/library.git", "git@github.com:owner/library"];
  const property = fc.property(fc.oneof(...sound.map(mangled)), (remote) => {
    const address = addressOfRemote(remote);
    if (address) expect(addressOfRemote(cloneUrl(address))).toEqual(address);
  });
  fc.assert(property, SEEDED);
});

test("an address on Gitea is refused, or gives one that means the same", () => {
  const property = fc.property(mangled("http://localhost:3000/git/owner/library.git"), (typed) => {
    const address = unlessRefused(() => giteaAddress(typed));
    if (address) expect(giteaAddress(cloneUrl(address))).toEqual(address);
  });
  fc.assert(property, SEEDED);
});
