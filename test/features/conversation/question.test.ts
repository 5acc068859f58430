import { expect, test } from "vitest";
import { isQuestion } from "../../../src/features/conversation/on-a-proposal/question.ts";

test.each([
  "Why did you propose edge 4?",
  "why edge 4",
  "Looks odd. Please explain edge 4.",
  "What is the evidence for this",
  "I don't understand edge 2",
  "为什么？",
  "@carrel more on edge 3",
])("“%s” asks for an answer", (comment) => expect(isQuestion(comment)).toBe(true));

test.each([
  "Looks good",
  "What a find!",
  "That is why I like it.",
  "> Why did you propose edge 4?\n\nNever mind.",
  "See https://example.org/paper?id=3",
])("“%s” is a remark", (comment) => expect(isQuestion(comment)).toBe(false));
