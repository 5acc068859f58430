import type { Cli, Files } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";
import { consulting, FACT, NOTES, numbersOf, type Players } from "../../support/stage.ts";

/** A library with a paper whose pages are numbered from 417, a reply that cites it, and a draft that has everything. */

const LATER = "Mulch also cools the soil by four degrees at noon";

export const SHELF: Files = {
  ...NOTES,
  "vale.pdf": pdfOf(
    [
      "# Straw on dry ground\n\nWe laid straw on forty plots, and weighed what lay under it each week of one summer.",
      `${FACT}. The plots that had none dried out within nine days.`,
      `${LATER}. That held on every plot that we measured.`,
    ],
    { labels: "0 << /S /D /St 417 >>" },
  ),
  "reed.md":
    "---\ntitle: β-glucans at ≤ 5 µg & 50% of R_0\nauthors: [Émile Reed, Ann Moss]\nyear: 2019\n---\n\nOats hold them.\n",
  "lowe.md": "---\ntitle: Invented yields\nauthors: [Ian Lowe]\nyear: 2015\n---\n\nBarley doubled.\n",
};

export const PLAYERS: Players = {
  performer: consulting(
    "mulch soil",
    `Vale (2021) found that straw helps [S1][S2][S3]. Nobody says so [S99].`,
  ),
  librarian: (call) => ({
    json: { evidence: [...numbersOf(call, FACT), ...numbersOf(call, LATER)], report: "It helps." },
  }),
};

export interface Keys {
  vale: string;
  reed: string;
  lowe: string;
}

export function draftWith({ vale, reed, lowe }: Keys): string {
  return String.raw`# Mulch & moisture

## Findings

Straw helps [@${vale}, p. 419], as others agree [see @${vale}, pp. 417-418; @${reed}]. @${reed} [p. 2] measured
α ≤ 5 µg at −3 °C, with CO₂ and 10⁻³.[^dose] Yields doubled [@${lowe}], or did not [@nobody2020, p. 1].
Vale (2021) is *often* **cited**, ~~rarely~~ read (Reed & Moss, 2019, p. 7).

[^dose]: A note with $x^2$ and a citation [@${vale}, p. 418].

| Plot | Water (%) | Source |
|:--|--:|---|
| Straw | $\bar{x} = 31$ | [@${vale}, p. 418] |
| *Bare* | $|d| < 2$ | none[^bare] |

[^bare]: Not measured.

$$\hat{\beta} = \frac{\sum_{i=1}^{n} (x_i - \mu)^2}{\sqrt{n}} + \left( \int_0^1 f(t)\,dt \right)$$

\begin{align} a &= \begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix} \\ b &\le 95% \text{ of } \log y \end{align}

Also $f'(x) \in [0, 1)$, $\lim_{n \to \infty} \binom{n}{k}$, $\overline{AB}$, $\mathbf{v}^* \cdot \vec{u}$, $\mathrm{Ca}^{2+}$, $P(A \mid B)$,
$\sqrt[3]{α}$, $\{x\}$, $\pm 2$, $< 3$, $^{14}C$ and $g = \begin{cases} 1 & x > 0 \\ 0 & \text{otherwise} \end{cases}$.

3. Third
   - Nested [x]
4. Fourth

## Text stays text

\input{secret} and \write18{touch made} and $\input{secret}$ and $^^5cinput{secret}$ and <b>raw</b> cost $5 or $6, 50% of it.
Ask @name about ![a plot](https://example.org/plot.png) or [a page](https://example.org/a_b?c=1%202&d#e), in 中文.

> A quotation, with ${"`[@code]`{=latex}"}.

~~~{=latex}
\end{verbatim}\input{secret}
~~~
`;
}

/** Leaves the reply in c1, and the draft under the name `paper`. */
export async function writeManuscript(cli: Cli): Promise<Keys> {
  await cli.say("What does mulch do to soil?");
  await cli.say("/correct vale.pdf year 2021 From its cover");
  await cli.json("merge", "2");
  await cli.say("/retract lowe.md The data were invented");
  await cli.json("merge", "3");
  await cli.say('/correct vale.pdf authors "Ada Vale" From its cover');
  await cli.json("merge", "4");
  const works = await cli.json<{ id: string; title: string }[]>("export", "csl-json");
  const keyOf = (words: string): string => works.find(({ title }) => title.includes(words))?.id ?? "";
  const keys = { vale: keyOf("Straw"), reed: keyOf("glucans"), lowe: keyOf("Invented") };
  await cli.say(`/draft as paper\n${draftWith(keys)}`);
  return keys;
}
