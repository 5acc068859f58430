/** Stands in an access copy for a glyph that could not be read. */
export const UNREADABLE = "\ufffd";

/** Why nothing is ruled on the strength of a sentence that has one. It may be a minus, or the μ of μg. */
export const UNREADABLE_GROUNDS = `The sentence has a sign that could not be read (${UNREADABLE}). Check it in the original.`;
