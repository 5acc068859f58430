import { beforeAll, expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";

const TEA = `---
title: Shade and the growth of tea plants
authors: [Keiko Young, "Okafor, J."]
year: 2019
---

## Abstract

Shade raised the yield of tea by a fifth in three gardens.

## Results

Frost killed a tenth of the seedlings in the open garden.

Table 1. Yield by garden

| | Yield |
|---|---|
| North | 4.1* |
| [South](https://example.org/a) | 3.2 |
`;
const RICE = `---
title: Flooding and the growth of rice
authors: [Ana Vale]
year: 2021
---

## Abstract

Flooding doubled the harvest of rice in the lower fields.

## Results

Frost damaged the rice only at the edge of the fields. The water table fell in June.
`;

let cli: Cli;
beforeAll(async () => {
  cli = await Cli.holding({ "tea.md": TEA, "rice.md": RICE });
});

async function reply(...messages: string[]): Promise<string> {
  let said = await cli.say(messages[0] ?? "");
  for (const message of messages.slice(1)) said = await cli.say(message, said.conversation);
  return said.reply?.text ?? "";
}

test.each([
  [["Summarize Young (2019)"], /Shade raised/],
  [["What is the tea paper about?"], /Shade raised/],
  [["What did Young et al. find?"], /Shade raised/],
  [["What did the study on shade find?"], /Shade raised/],
  [["What does Okafor say about frost?"], /^(?!.*damaged).*Frost killed/s],
  [["Table 1 of tea.md"], /\| {2}\| Yield \|\n.*\n\| North \| 4\.1\\\* \|\n\| South \| 3\.2 \|/],
  [["Table 1 of Vale 2021"], /^There is no table/],
  [["What did Young (1987) find?"], /^The library holds no work/],
  [["What is the coffee paper about?"], /^The library holds no work/],
  [["Summarise this paper"], /^Which work/],
  [["What do I hold since 2020?"], /holds 1 work from 2020/],
  [["What is today's date?"], /2 January 2026/],
  [["Compare Young 2019 and Vale 2021 on frost"], /Young.*Frost killed.*Vale.*Frost damaged/s],
  [["Compare Young and Vale", "say more about that second source"], /^(?!.*Shade).*Flooding doubled/s],
  [["Outline of Young 2019", "and Table 1?"], /North/],
  [["Summarise Vale 2021", "/only Young 2019", "and Table 1?"], /North/],
  [["/only Young 2019", "Summarise Vale 2021"], /^(?!.*Flooding).*not among the works/s],
  [["Summarise Smith 1990", "What is on page 3?"], /^No work here has a page 3/],
  [["/read Young, K., & Okafor, J. (2019)"], /Shade raised/],
  [["How many studies on frost found damage to rice?"], /^(?!The library holds)/],
  [["Which papers by Vale found frost?"], /^(?!The library holds)/],
  [["How many papers by Ida Fenn?"], /holds 0 works by Ida Fenn/],
  [["How many papers from 2019?"], /holds 1 work from 2019\./],
  [["What is the water table?"], /^From your holdings/],
  [["Do Young plants need shade?"], /^(?!\*\*)/],
])("with no key, %j is answered", async (messages, expected) => {
  expect(await reply(...messages)).toMatch(expected);
});
