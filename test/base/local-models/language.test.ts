import { expect, test } from "vitest";
import { isEnglish, readsIt } from "../../../src/base/local-models/language.ts";

test.each([
  "aspirin",
  "aspirin stroke risk",
  "naïve T cells",
  "42 (p < 0.05)",
  "Müller et al. 2019 de novo mutations",
  "von Willebrand factor",
  "Cells die in vitro",
  "Median OS 12.4 vs 9.8 months, HR 0.71",
  "Los Angeles smog",
  "α-tocopherol lowers TNF-α and IL-1β",
  "What does Weber mean by die Entzauberung?",
  "What is the meaning of 道 in the Analects?",
])("%s is English", (text) => expect(isEnglish(text)).toBe(true));

test.each([
  "Was sagt Weber über Bürokratie?",
  "Wirkung von Aspirin auf Schlaganfall",
  "Die Sterblichkeit war in der Gruppe mit Aspirin niedriger.",
  "Qual é o efeito da aspirina?",
  "O tratamento reduziu a mortalidade em dois anos.",
  "A aspirina reduz o risco de enfarte.",
  "efeito da aspirina",
  "Le traitement a réduit la mortalité.",
  "¿Cuál es el efecto?",
  "阿司匹林能降低中风风险吗",
  "COVID-19 疫苗的效果",
  "Аспирин снижает риск",
])("%s is not", (text) => expect(isEnglish(text)).toBe(false));

test("only a multilingual model reads another language", () => {
  expect([false, true].map((multilingual) => readsIt({ multilingual }, "Wie wirkt es?"))).toEqual([
    false,
    true,
  ]);
});
