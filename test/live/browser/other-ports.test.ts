import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "vitest";
import { stageFor } from "../../support/stage.ts";
import { bench, follow, inBrowser, page, visit } from "./visit.ts";

const stage = stageFor();
inBrowser();

test.each([true, false])(
  "nothing that her browser tells another port opens the workbench (scripts: %s)",
  async (javaScriptEnabled) => {
    await visit(stage.open({}), { javaScriptEnabled });
    expect(await page.evaluate(() => document.URL)).toBe(`${bench.origin}/`);
    const heard: IncomingHttpHeaders[] = [];
    const other = createServer(({ headers }, response) => {
      heard.push(headers);
      response.end("Another program");
    });
    await once(other.listen(0, "127.0.0.1"), "listening");
    const tab = await page.context().newPage();
    await tab.goto(`http://127.0.0.1:${(other.address() as AddressInfo).port}/`);
    other.close().closeAllConnections();

    const { cookie = "", authorization = "" } = heard[0] ?? {};
    expect(cookie).toContain("carrel-");
    expect((await fetch(bench.origin, { headers: { cookie, authorization } })).status).toBe(401);
    expect(JSON.stringify(heard)).not.toContain(new URL(bench.link).searchParams.get("token"));

    await follow("Holdings");
    await page.getByRole("heading", { name: "Holdings" }).first().waitFor();
    expect((await tab.goto(`${bench.origin}/map`))?.status()).toBe(200);
  },
);
