import { unescape as percentDecoded } from "node:querystring";

/** The path in a `file:///` address, or null. As in git, a stray `%`, `?` or `#` is part of the name. */
export function pathInFileUrl(address: string): string | null {
  if (!/^file:\/\/\//i.test(address)) return null;
  const path = percentDecoded(address.slice("file://".length));
  return process.platform === "win32" ? path.replace(/^\/(?=[a-z]:)/i, "") : path;
}
