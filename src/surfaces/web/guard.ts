import { timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { sha256 } from "../../base/core/hash.ts";
import { REFUSAL_STYLE, refusalPage } from "./refusals.ts";

const POLICY = [
  "default-src 'none'",
  ...["script-src", "style-src", "img-src", "connect-src", "form-action"].map((kind) => `${kind} 'self'`),
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** The worker that parses PDFs decodes their pictures with WebAssembly. No page may compile any. */
const PDF_WORKER = "/assets/pdf/worker.js";
const PDF_WORKER_POLICY = POLICY.replace("script-src 'self'", "$& 'wasm-unsafe-eval'");

const HEADERS = {
  "content-security-policy": POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cache-control": "no-store",
};

/** Whoever is let through acts as the person at the keyboard. `hosts` are the names by which this machine may be asked for. */
export function guard(token: string, hosts: string[]): MiddlewareHandler {
  const isToken = (given: string | undefined): boolean =>
    given !== undefined && timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)));

  return async (context, next) => {
    const { req } = context;
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    if (req.path === PDF_WORKER) context.header("content-security-policy", PDF_WORKER_POLICY);
    const host = req.header("host")?.toLowerCase() ?? "";
    const [, name = "", port = "80"] = /^(.*?)(?::(\d+))?$/.exec(host) ?? [];
    if (req.method === "GET" && req.path === REFUSAL_STYLE.path)
      return context.body(REFUSAL_STYLE.text, 200, { "content-type": "text/css" });
    // A site can point its own name at this machine, and its pages would then pass for ours.
    if (!hosts.includes(name)) return context.html(refusalPage("name"), 403);
    // Any page can make the browser send a form here, with the cookie.
    const origin = req.header("origin");
    if (origin === undefined ? !["GET", "HEAD"].includes(req.method) : origin !== `http://${host}`)
      return context.html(refusalPage("origin"), 403);

    // Cookies do not tell ports apart, and she may have two libraries open.
    const cookie = `carrel-${port}`;
    if (req.method === "GET" && isToken(req.query("token"))) {
      setCookie(context, cookie, token, { httpOnly: true, sameSite: "Lax", path: "/" });
      return context.redirect("/", 303);
    }
    const held = getCookie(context, cookie);
    if (!isToken(held)) return context.html(refusalPage(held ? "restarted" : "stranger"), 401);
    await next();
  };
}
