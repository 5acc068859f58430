export const SITTING_FINDINGS = [
  "no-convergence",
  "quick-unanimity",
  "no-disagreement",
  "cadence-drift",
  "spoke-for-another",
  "summary-for-raw",
] as const;

export type SittingFinding = (typeof SITTING_FINDINGS)[number];
