const LONGEST_RETRY_WAIT_SECONDS = 60;

/**
 * Both SDKs sleep as long as `Retry-After` asks. A long wait would turn a rate limit into a missed deadline,
 * and OpenAI's timer would keep the process alive after it.
 */
export function withoutLongWait(response: Response): Response {
  const asked = response.headers.get("retry-after");
  if (response.ok || asked === null) return response;
  const seconds = Number.isNaN(Number(asked)) ? (Date.parse(asked) - Date.now()) / 1000 : Number(asked);
  if (seconds <= LONGEST_RETRY_WAIT_SECONDS) return response;
  const headers = new Headers(response.headers);
  headers.set("x-should-retry", "false");
  return new Response(response.body, { status: response.status, headers });
}
