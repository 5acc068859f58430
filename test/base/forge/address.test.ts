import { describe, expect, test } from "vitest";
import {
  addressOfRemote,
  cloneUrl,
  compareUrl,
  fileUrl,
  pullUrl,
  threadUrl,
} from "../../../src/base/forge/address.ts";
import type { ForgeAddress } from "../../../src/base/forge/forge.ts";

const web = "https://github.com";
const address: ForgeAddress = {
  kind: "github",
  web,
  api: "https://api.github.com",
  owner: "ada",
  repo: "my.notes",
};
const home = `${web}/ada/my.notes`;

describe("a remote", () => {
  test.each([
    "https://github.com/ada/my.notes",
    "https://github.com/ada/my.notes.git/",
    "https://x-access-token:abc@GitHub.com/ada/my.notes.git\n",
    "git@github.com:ada/my.notes.git",
    "ssh://git@ssh.github.com:443/ada/my.notes.git",
  ])("%j is on GitHub", (url) => expect(addressOfRemote(url)).toEqual(address));

  test.each([
    "../library.git",
    "https://github.com.example.org/ada/notes",
    "https://github.com@example.org/ada/notes",
    "https://example.org/github.com/ada/notes",
    "https://github.com/ada",
    "https://github.com/ada/..",
  ])("%j is not", (url) => expect(addressOfRemote(url)).toBeNull());
});

describe("links", () => {
  test("to lines of Markdown open its source", () => {
    expect(fileUrl(address, "main", "a.md", { from: 3, to: 5 })).toBe(`${home}/blob/main/a.md?plain=1#L3-L5`);
    expect(fileUrl(address, "main", "a.txt", { from: 3, to: 3 })).toBe(`${home}/blob/main/a.txt#L3`);
  });

  test("hold nothing that would end a Markdown link", () => {
    expect(fileUrl(address, "proposal/1", "a b/(c)#.md")).toBe(`${home}/blob/proposal/1/a%20b/%28c%29%23.md`);
  });

  test("reach the clone, threads, pull requests and the page that opens one", () => {
    const links = [
      cloneUrl(address),
      threadUrl(address, 1),
      pullUrl(address, 2),
      compareUrl(address, "proposal/3"),
    ];
    const tails = [".git", "/issues/1", "/pull/2", "/compare/main...proposal/3?expand=1"];
    expect(links).toEqual(tails.map((tail) => home + tail));
  });
});
