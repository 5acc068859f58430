import { html } from "hono/html";
import { count } from "../../../base/core/words.ts";
import type { ProviderName } from "../../../base/providers/provider.ts";
import type { Standing } from "../../../features/connections/standing.ts";
import type { Html } from "../layout.ts";

const OPENROUTER = "https://openrouter.ai/api/v1";
const FORGOTTEN =
  "It is forgotten on this computer. A key stays valid until you revoke it where you made it.";

function outward(address: string): Html {
  return html`<a href="https://${address}" target="_blank" rel="noreferrer">${address}</a>`;
}

function keyField(label: string, isRequired: boolean = true): Html {
  return html`<label class="field">${label} <input name="key" type="password" autocomplete="off" spellcheck="false" ${isRequired ? "required" : ""}></label>`;
}

function steps(address: string, start: string): Html {
  return html`<ol><li>Make an account at ${outward(address)}, and buy a little credit there.</li>
<li>Under “API keys”, make a key. It begins with ${start}, and is shown only once.</li><li>Copy it, and paste it here.</li></ol>`;
}

interface Card {
  name: string;
  provider: ProviderName;
  title: string;
  how: Html;
  fields: Html;
}

const ONE_SERVER = html`<p>Carrel holds one of these at a time: a server of your own, or OpenRouter. Connecting one replaces the other, in conversations that are under way too.</p>`;

const CARDS: Card[] = [
  {
    name: "anthropic",
    provider: "anthropic",
    title: "Anthropic (Claude)",
    how: steps("platform.claude.com", "sk-ant-"),
    fields: html`${keyField("Your Anthropic key")}<details><summary>If Anthropic asks for a workspace</summary><label class="field">The workspace's id <input name="workspace" autocomplete="off" spellcheck="false"></label></details>`,
  },
  {
    name: "openai",
    provider: "openai",
    title: "OpenAI (GPT)",
    how: steps("platform.openai.com", "sk-"),
    fields: keyField("Your OpenAI key"),
  },
  {
    name: "server",
    provider: "compatible",
    title: "A server on your own computer",
    how: html`<p>Ollama, LM Studio and llama.cpp are free programs that run a model on your computer, so nothing leaves it. Such models are slower and weaker than hosted ones. Install one, download a model in it, set its context length to 16,384 or more, and leave it running.</p>
<ul><li>Ollama is at http://localhost:11434</li><li>LM Studio is at http://localhost:1234</li><li>llama.cpp is at http://localhost:8080</li></ul>${ONE_SERVER}`,
    fields: html`<label class="field">The server's address <input name="address" value="http://localhost:11434" required autocomplete="off" spellcheck="false" inputmode="url"></label>${keyField("Its key, if it asks for one", false)}`,
  },
  {
    name: "openrouter",
    provider: "compatible",
    title: "OpenRouter (many makers' models)",
    how: html`${steps("openrouter.ai", "sk-or-")}<p>What you send goes to OpenRouter, and on to whoever runs the model. Prices differ widely, so choose the model yourself once it is connected.</p>${ONE_SERVER}`,
    fields: html`<input type="hidden" name="address" value="${OPENROUTER}">${keyField("Your OpenRouter key")}`,
  },
];

/** `news` names the provider that has just been tested or forgotten. */
export function connectionCards(standings: Standing[], news: { tested?: string; forgot?: string }): Html[] {
  return CARDS.map((card) => {
    const found = standings.find(({ provider }) => provider === card.provider);
    const isOpenRouter = found?.host === new URL(OPENROUTER).host;
    const isOurs = card.provider !== "compatible" || isOpenRouter === (card.name === "openrouter");
    if (!found || !isOurs) return cardHtml(card, undefined, "");
    if (news.forgot === card.provider && !found.isKept) return cardHtml(card, found, FORGOTTEN);
    return cardHtml(card, found, news.tested === card.provider && found.from ? "It works." : "");
  });
}

function cardHtml(
  { name, provider, title, how, fields }: Card,
  standing: Standing | undefined,
  news: string,
): Html {
  const action = `/models/providers/${provider}`;
  const updates = "connections usual";
  const state = standing?.from
    ? html`<span class="meta on">Connected</span>`
    : html`<span class="meta">Not connected</span>`;
  const buttons = html`<form class="buttons" method="post" action="${action}/test" data-updates="${updates}">${
    standing?.from && html`<button class="quiet">Test it, and list its models</button>`
  }${standing?.isKept && html`<button class="quiet" formaction="${action}/forget">Forget it</button>`}</form>`;
  const form = html`${how}<form method="post" action="${action}" data-updates="${updates}">${fields}<button>Test and connect</button></form>`;
  return html`<details class="connection" id="${name}" ${news ? "open" : ""}>
  <summary>${title} ${state}</summary>
  ${news && html`<p class="answer" role="status">${news}</p>`}
  ${standing && (standing.from || standing.isKept) && html`<p>${standingWords(standing)}</p>${buttons}`}
  ${standing?.from === "kept" ? html`<details class="change"><summary>Change it</summary>${form}</details>` : !standing?.from && form}
</details>`;
}

function standingWords({ from, isKept, host, models, isListed }: Standing): string {
  const offers = isListed ? ` It offers ${count(models.length, "model")} to talk with.` : "";
  if (from === "kept") return `Carrel is connected to ${host}.${offers}`;
  if (from === null)
    return `What you gave here is not in use: Carrel was started with another address, ${host}, and a key goes only to the one that it was given for.`;
  const unused = isKept ? " What you gave here is kept, but is not in use." : "";
  return `Carrel was started with its own setting for ${host}, in its environment, and that stands before anything given here.${unused}${offers}`;
}
