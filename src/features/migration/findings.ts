export const FORMATS_DIFFER = "formats-differ";
export const NEWER_RENDERER = "newer-renderer";
export const SEALED_IN_PLAIN = "sealed-in-plain";
