/** Each of these must be shown exactly as it stands, wherever it is shown. */
export const SUMS = [
  "100~200 mg last 3~5 hours",
  "~5 to ~10",
  "100~~200 or 3~~5",
  "2*3*4",
  "[Ca2+](t) rose on [0,1](x)",
  "a CI of [1.2, 3.4](n=40) in [Na+](mg/L)",
  "a*b*c",
  "2**3**2 or x**2 + y**2",
  "(a+b)*(c+d)*e",
  "3米*4米*5米",
  "5 * 6 * 7",
  "x_1 and y_2",
  "(a+b)_i and y_{2}",
  "(x^*, y^*)",
  "p<0.05* and p<0.01**",
  "*p<0.05, **p<0.01",
  "HLA-B*57:01 and CYP1A2*1F",
  "f[i](x)",
  "1:100:1000 or a:b:c",
  ">50% of them",
  "$5 or $6",
  "5$ or 6$",
  "cost ($) and gain ($)",
];

export const FORMULAS = [
  String.raw`$\{x_i\}_{i=1}^n$`,
  "$x^2$",
  "$a*b*c$",
  "$P(A|B) = |x|$",
  "$a<b$",
  "$0<x y>1$",
  String.raw`$n! \cdot 5\% \, a~b~c$`,
  String.raw`$\|v\|_2$`,
  String.raw`$$\sum_{i} a_i \\ *b*$$`,
  String.raw`\(a_1 * b_2\)`,
  String.raw`\(|x| < \{1\}\)`,
  String.raw`\[E = mc^2\]`,
  String.raw`\[ a + b \]`,
  String.raw`\begin{cases} 1 & x \\ 0 & y \end{cases}`,
];

/** Formulas with lines that look like Markdown's own blocks. */
export const DISPLAYED = ["$$", String.raw`\[`].map((opening) =>
  [opening, String.raw`a_{1} * b \\`, "- c * d", "=", String.raw`+ \{e\}`, opening.replace("[", "]")].join(
    "\n",
  ),
);

/** A text alone, in a list, in a quotation, in emphasis and in a table's cell. A last word shows that nothing was pushed out. */
export function settingsOf(text: string): string[] {
  return [
    `${text} end`,
    `- one\n- ${text} end`,
    `> So ${text} end`,
    text.includes("**p") || text.endsWith("**") ? `_So ${text} end_` : `**So ${text} end**`,
    `| a | b |\n|---|---|\n| ${text} | end |`,
  ];
}

export const BOLD_BESIDE_PUNCTUATION = [
  ["**注意：**这是结论。", "注意："],
  ["这是**“重点”**内容", "“重点”"],
  ["これは**「睡眠（徐波）」**です", "「睡眠（徐波）」"],
  ["**结论。**abc", "结论。"],
] as const;
