import { isSectionName } from "./headings.ts";

const COVER_CHARS = 2500;
const GENRE_WORDS = new Set(
  `original research review regular full short brief invited technical case working discussion conference white
  systematic accepted author rapid length open access article articles paper papers report reports communication
  communications letter letters editorial commentary perspective perspectives study protocol manuscript preprint
  draft note artigo artículo investigation contribution chapter series no. researcharticle originalarticle
  reviewarticle originalpaper originalresearch`.split(/\s+/),
);

const BANNERS = [
  /^(?:the )?(?:\S+ ){0,3}(?:journal (?:of|for|on)|proceedings of|transactions (?:on|of)|annals of)\b/i,
  /^(?:revista|zeitschrift)\b|^(?:\S+ ){0,4}journal$|^(?:sciencedirect|elsevier|springer)$/i,
  /\b(?:issn|isbn|doi)[: ]+\d|\bvol(?:ume|\.)? ?\d+.*\d|https?:|www\.|\w@\w|©|^arxiv:/i,
  /^(?:contents lists )?available (?:online )?at|^(?:nih|hhs) public access|^europe pmc funders/i,
  /^(?:draft version|typeset using|submitted to|accepted (?:for|by)|to appear in|published as a)\b/i,
  /^(?:(?:table of )?contents|inhaltsverzeichnis|sommaire|índice|imprint)$/i,
  // A report's number.
  /^(?=\S*\d\d)\S*[-/]\S*$/,
];

const JUNK_METADATA = [
  /^microsoft \w+ - |\.(?:docx?|pdf|tex|dvi|e?ps|indd|qx[dp]|rtf|odt|pptx?|fm|txt|png|jpg|tif)\b/i,
  /^(?:untitled\b.*|unknown|undefined|title|\(?no job name\)?|document ?\d*|(?:layout|slide) \d+)$/i,
  /^(?:powerpoint presentation|paper title|full page)|\btemplate\b/i,
  /\d+\.\.\d+|^(?:doi|pii|arxiv):|^[a-z]:\\|_.*_|^\S*[\d_/]\S*$/i,
];

const COVER_SHEETS = [
  /jstor is a not-for-profit|see discussions, stats, and author profiles|hal is a multi-disciplinary/i,
  /to cite this (?:article|version):|this is a repository copy|citation for (?:the )?published version/i,
  /terms (?:and|&) conditions of (?:access and )?use|follow this and additional works|general rights/i,
];

/** A label such as "Original Research" or "Working Paper 12". */
export function isGenre(text: string): boolean {
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => GENRE_WORDS.has(word) || /^\d+$/.test(word));
}

/** Text that a first page may set as large as it likes without its being the title. */
export function isBoilerplate(text: string): boolean {
  return isGenre(text) || isSectionName(text) || BANNERS.some((banner) => banner.test(text));
}

export function isInstitution(text: string): boolean {
  return /^(?:\S+ ){0,3}(?:universi\S+|institute?|department|faculty|school|organi[sz]ation) (?:of|for|de|für)\b|\buniversity$/i.test(
    text,
  );
}

/** Programs fill a PDF's title field with file names and job numbers. */
export function isSoundClaim(title: string): boolean {
  return (
    title.length > 3 &&
    title.length < 400 &&
    !isBoilerplate(title) &&
    !JUNK_METADATA.some((junk) => junk.test(title))
  );
}

/** Whether a page is the sheet that an archive or publisher puts in front of a work. */
export function isCover(printed: string): boolean {
  return printed.length < COVER_CHARS && COVER_SHEETS.some((sheet) => sheet.test(printed));
}
