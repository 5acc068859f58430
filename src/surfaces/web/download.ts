import type { Context } from "hono";

/** An answer that the browser saves under this name, and never shows. */
export function download(context: Context, name: string, content: string | Buffer): Response {
  return context.body(new Uint8Array(Buffer.from(content)), 200, {
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(name.replace(/['()*]/g, "-"))}`,
  });
}
