import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function launch() {
  const places = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const executablePath = places.find((path) => existsSync(path));
  if (!executablePath) throw new Error("This needs chromium on the PATH.");
  return chromium.launch({
    executablePath,
    args: ["--disable-quic", "--disable-background-networking"],
  });
}
