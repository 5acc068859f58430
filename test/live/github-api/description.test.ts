import { describe, expect, test } from "vitest";
import { rulesetsFor } from "../../../src/base/forge/admin/rulesets.ts";
import { useBench } from "../../base/forge/bench.ts";
import { type Exchange, exchangeFaults, webhookFaults } from "./description.ts";
import { DISPLAY } from "./every-call.ts";

describe("the validator, given real traffic with one thing spoilt,", () => {
  const bench = useBench("the Actions token");

  /** Carrel's first request of this kind, and the fake's answer. */
  async function sound(method: "GET" | "POST"): Promise<Exchange> {
    await bench.forge.createIssue("An alarm", DISPLAY, ["carrel"]);
    await bench.forge.threadsSince(null);
    const exchange = bench.github.requests.find((one) => one.method === method) as Exchange;
    expect(exchangeFaults(exchange)).toEqual([]);
    return exchange;
  }

  test.each<[string, "GET" | "POST", Partial<Exchange>, string]>([
    ["an unknown path", "GET", { path: "/repos/ada/library/isues" }, "isues is not in the description"],
    ["an unknown method", "POST", { method: "PUT" }, "PUT /repos/ada/library/issues is not in"],
    [
      "a word for a number",
      "GET",
      { path: "/repos/ada/library/issues/x/events" },
      "issue_number must be integer",
    ],
    ["a misspelt query", "GET", { query: { perpage: "100" } }, "query: perpage is not in the description"],
    ["a query's unknown value", "GET", { query: { state: "merged" } }, "state must be equal to one of"],
    ["a malformed time", "GET", { query: { since: "yesterday" } }, 'since must match format "date-time"'],
    ["a missing body", "POST", { body: null }, "body: is missing"],
    ["a missing field", "POST", { body: { body: "Text" } }, "must have required property 'title'"],
    ["a misspelt field", "POST", { body: { title: "A", lables: [] } }, "/lables is not in the description"],
    ["a field of the wrong type", "POST", { body: { title: "A", body: 7 } }, "/body must be string"],
    ["another API version", "GET", { apiVersion: "2026-03-10" }, "2026-03-10 is not 2022-11-28"],
    ["a status that is never given", "POST", { status: 200 }, "response 200: is not in the description"],
    ["a malformed refusal", "POST", { status: 422, response: {} }, "must have required property 'message'"],
    [
      "an unlisted refusal with no words",
      "GET",
      { status: 502, response: {} },
      "required property 'message'",
    ],
  ])("rejects %s", async (_, method, change, fault) => {
    const spoilt = { ...(await sound(method)), ...change };
    expect(exchangeFaults(spoilt)).toContainEqual(expect.stringContaining(fault));
  });

  test.each<[string, object, string]>([
    ["lacks a field", { number: undefined }, "must have required property 'number'"],
    ["has null where there may be none", { title: null }, "/title must be string"],
    [
      "has a wrong part where null is allowed",
      { user: { login: "ada" } },
      "/user must have required property",
    ],
  ])("rejects a response that %s", async (_, change, fault) => {
    const exchange = await sound("POST");
    const response = { ...(exchange.response as object), ...change };
    expect(exchangeFaults({ ...exchange, response })).toContainEqual(expect.stringContaining(fault));
  });

  test("rejects a misspelt field deep in one of several alternatives", () => {
    const faultsOf = (body: object): string[] =>
      exchangeFaults({
        ...{ method: "POST", path: "/repos/ada/library/rulesets", query: {}, body, apiVersion: null },
        ...{ status: 404, response: { message: "Not Found" } },
      });
    const rulesets = JSON.stringify(rulesetsFor(7));
    expect(JSON.parse(rulesets).flatMap(faultsOf)).toEqual([]);
    expect(JSON.parse(rulesets.replace("integration_id", "app_id")).flatMap(faultsOf)).toContainEqual(
      expect.stringContaining("/required_status_checks/0/app_id is not in the description"),
    );
  });

  test("rejects a webhook that lacks a field, or that GitHub never sends", () => {
    const webhook = bench.repo.openIssue(bench.ada, "Coffee");
    const spoilt = (change: object): string[] =>
      webhookFaults({ ...webhook, payload: { ...webhook.payload, ...change } });
    expect([{}, { sender: undefined }, { action: "shelved" }].map(spoilt)).toEqual([
      [],
      ["issues-opened must have required property 'sender'"],
      ["issues-shelved is not in the description"],
    ]);
  });
});
