import { notFound, type Review } from "./model.ts";
import { lineShape, reviewShape } from "./reviews.ts";
import { numberIn, react } from "./routes-issues.ts";
import { paged, type RepoRequest, type RepoRoute } from "./routing.ts";

function visibleReviews(request: RepoRequest): Review[] {
  const { number } = request.repo.pull(numberIn(request));
  return request.repo.reviews.filter(
    ({ thread, state, user }) => thread === number && (state !== "PENDING" || user === request.user),
  );
}

export const REVIEW_ROUTES: RepoRoute[] = [
  [
    "GET /pulls/(\\d+)/reviews",
    "read",
    (request) =>
      paged(request, visibleReviews(request), (page) => page.map((one) => reviewShape(request.repo, one))),
  ],
  [
    "GET /pulls/(\\d+)/comments",
    "read",
    (request) => {
      const lines = visibleReviews(request).flatMap((review) =>
        review.lines.map((line) => lineShape(request.repo, review, line)),
      );
      return paged(request, lines, (page) => page);
    },
  ],
  [
    "POST /pulls/comments/(\\d+)/reactions",
    "read",
    (request) => {
      const lines = request.repo.reviews.flatMap((review) => review.lines);
      return react(request, lines.find(({ id }) => id === numberIn(request)) ?? notFound());
    },
  ],
];
