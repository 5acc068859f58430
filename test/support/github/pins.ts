import { z } from "zod";
import { atLeast } from "./forum.ts";
import { Rejection } from "./model.ts";
import { bodyAs, type Route } from "./routing.ts";
import { issueShape } from "./shapes.ts";

const MOST_PINNED = 3;

const Pin = z.object({
  query: z.string().regex(/pinIssue\(input: \{ issueId: \$id \}\)/),
  variables: z.object({ id: z.string() }),
});

/** The one mutation that Carrel uses. GraphQL refuses with a 200 and a list of errors. */
export const PIN_ROUTE: Route = [
  "POST /graphql",
  (request) => {
    const { world, credential } = request;
    if (!credential) throw new Rejection(401, "Requires authentication");
    const { id } = bodyAs(request, Pin).variables;
    const refuse = (message: string) => ({
      status: 200,
      body: { data: { pinIssue: null }, errors: [{ message }] },
    });
    for (const repo of world.repos) {
      const issue = repo.issues.find((one) => issueShape(repo, one).node_id === id);
      if (!issue) continue;
      if (!atLeast(repo.accessOf(credential), "write")) return refuse("Resource not accessible");
      const pinned = repo.issues.filter(({ events }) => events.some(({ event }) => event === "pinned"));
      if (pinned.length >= MOST_PINNED) return refuse("Maximum 3 pinned issues per repository");
      issue.events.push({
        id: world.nextId(),
        event: "pinned",
        actor: credential.user,
        createdAt: world.clock.now(),
      });
      return { status: 200, body: { data: { pinIssue: { issue: { number: issue.number } } } } };
    }
    return refuse(`Could not resolve to a node with the global id of '${id}'`);
  },
];
