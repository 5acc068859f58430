import { html } from "hono/html";
import type { Html } from "./layout.ts";

const NEW_LINK =
  "Carrel gives a new link each time that it starts, in the window where you started it, and may have opened it in a new tab.";

/** Why the guard turned a request away, and what she can do. */
const REFUSALS = {
  restarted: [
    "Carrel has been restarted since this tab was opened.",
    `${NEW_LINK} Open that link, then come back here and try again. What was recorded is safe.`,
  ],
  stranger: ["This browser has not been let in yet.", `${NEW_LINK} Open that link in this browser.`],
  password: [
    "This browser has not kept the secret in Carrel's link.",
    "Open that link again. If you are asked to sign in, give any name, and as the password all that follows “token=” in the link.",
  ],
  name: [
    "Carrel does not answer to this name.",
    "Open the link that it gave when it started. Another name has to be allowed as it starts.",
  ],
  origin: ["Carrel takes requests only from its own pages.", "Open the workbench, and do it from there."],
} as const;
export type RefusalName = keyof typeof REFUSALS;

/** The workbench's own files are served only to someone who has been let in. */
export const REFUSAL_STYLE = {
  path: "/refusal.css",
  text: `body { max-width: 36rem; margin: 15vh auto 0; padding: 0 1.25rem; font: 1.0625rem/1.6 Palatino, Charter, Georgia, serif;
  background: light-dark(#faf7f0, #1b1a17); color: light-dark(#26231d, #e9e4d8) }
h1 { font-size: 1.6rem; font-weight: 400; line-height: 1.25 }`,
};

/** A script shows the words of `.problem` beside the form that she was using. */
export function refusalPage(name: RefusalName): Html {
  const [happened, remedy] = REFUSALS[name];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Carrel</title>
<link rel="stylesheet" href="${REFUSAL_STYLE.path}">
</head>
<body><main><div class="problem" role="alert"><h1>${happened}</h1> <p>${remedy}</p></div></main></body>
</html>`;
}
