import { timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { auth } from "hono/utils/basic-auth";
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

/** A browser offers a password unasked to all that lies under the folder where it was challenged, so this is at the top. */
const ENTRANCE = "/enter";

/**
 * Whoever is let through acts as the person at the keyboard. `hosts` are the names by which this machine may be asked for.
 * A browser holds the token as an HTTP password, which it sends without any script, and to one port only.
 */
export function guard(token: string, hosts: string[]): MiddlewareHandler {
  const isToken = (given: string | undefined): boolean =>
    given !== undefined && timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)));
  const mark = sha256(token);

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
      // A program chooses where its cookies go. A browser gives them to every port, so it gets none that opens anything.
      const isBrowser = req.header("accept")?.includes("text/html");
      setCookie(context, cookie, isBrowser ? mark : token, { httpOnly: true, sameSite: "Lax", path: "/" });
      return context.redirect(isBrowser ? `http://carrel:${token}@${host}${ENTRANCE}` : "/", 303);
    }
    const held = getCookie(context, cookie);
    if (!isToken(held)) {
      if (held !== mark) return context.html(refusalPage(held ? "restarted" : "stranger"), 401);
      // Only a browser that has followed the link is challenged: any other would ask her for a password.
      if (!isToken(auth(req.raw)?.password))
        return context.html(refusalPage("password"), 401, { "www-authenticate": 'Basic realm="Carrel"' });
    }
    // Written in full, since a relative address would keep the password in it.
    if (req.path === ENTRANCE) return context.redirect(`http://${host}/`, 303);
    await next();
  };
}
