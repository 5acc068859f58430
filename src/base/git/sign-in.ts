/** The commands in which git alone talks to the server. Any other may start Git LFS. */
const TRANSFERS = ["fetch", "ls-remote", "push"];

const HELPER = `!f() { test "$1" != get || printf 'username=%s\\npassword=%s\\n' "$CARREL_GIT_USER" "$CARREL_GIT_PASSWORD"; }; f`;

/**
 * The environment in which a git command signs in to the server of `url`, and to no other. `header` is the value of a
 * Basic Authorization header. Git sends it as it is, which saves a round trip. Git LFS would add it even to an upload
 * that the server has signed already, so it is given a credential helper instead, and asks that only when it must.
 */
export function signInTo(url: string, header: string, args: string[]): Record<string, string> {
  if (!isWebAddress(url)) return {};
  const server = new URL(url).origin;
  const [headers, helpers] = [`http.${server}/.extraHeader`, `credential.${server}.helper`];
  // An empty value clears her own list. Her helpers would store the token.
  const cleared: Setting[] = [
    [headers, ""],
    [helpers, ""],
  ];
  if (TRANSFERS.includes(args[0] ?? ""))
    return asEnvironment([...cleared, [headers, `Authorization: ${header}`]]);
  const [user = "", ...password] = Buffer.from(header.replace(/^Basic /, ""), "base64")
    .toString()
    .split(":");
  return {
    ...asEnvironment([...cleared, [helpers, HELPER]]),
    CARREL_GIT_USER: user,
    CARREL_GIT_PASSWORD: password.join(":"),
  };
}

export function isWebAddress(url: string): boolean {
  return /^https?:/i.test(url) && URL.canParse(url);
}

export type Setting = [name: string, value: string];

/** For settings that may hold a secret, since arguments are public. They follow the first `kept` that are there already. */
export function asEnvironment(
  settings: Setting[],
  kept = Number(process.env.GIT_CONFIG_COUNT) || 0,
): Record<string, string> {
  const variables = settings.flatMap(([name, value], index) => [
    [`GIT_CONFIG_KEY_${kept + index}`, name],
    [`GIT_CONFIG_VALUE_${kept + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(kept + settings.length) };
}
