function table(pairs: string): Map<string, string> {
  return new Map(pairs.split(/\s+/).map((pair) => pair.split("=") as [string, string]));
}

function each(names: string, signature: string): [string, { signature: string }][] {
  return names.split(/\s+/).map((name) => [name, { signature }]);
}

export const SYMBOLS =
  table(`%=% &=& $=$ #=# _=_ {={ }=} ss=ß o=ø O=Ø ae=æ AE=Æ oe=œ OE=Œ aa=å AA=Å l=ł L=Ł i=ı S=§ P=¶
  dag=† ddag=‡ ldots=… dots=… textellipsis=… pounds=£ textsterling=£ euro=€ texteuro=€ textdollar=$ copyright=©
  textcopyright=© textregistered=® texttrademark=™ textdegree=° degree=° textcelsius=°C celsius=°C textmu=µ micro=µ
  textpm=± texttimes=× textminus=− textless=< textgreater=> textendash=– textemdash=— textperthousand=‰ textonehalf=½
  textonequarter=¼ textthreequarters=¾ textasciitilde=~ textasciicircum=^ texttildelow=~ textbackslash=\\ textbar=| textbullet=•
  textquoteleft=‘ textquoteright=’ textquotesingle=' textquotedblleft=“ textquotedblright=” textunderscore=_ slash=/
  textalpha=α textbeta=β textgamma=γ checkmark=✓ LaTeX=LaTeX TeX=TeX -= /= @= !=`);

/** Those of siunitx. One that is not here stays as it was written. */
export const UNITS =
  table(`pico=p nano=n micro=µ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T gram=g
  kilogram=kg metre=m meter=m second=s minute=min hour=h day=d litre=L liter=L mole=mol molar=M kelvin=K celsius=°C
  degreeCelsius=°C degree=° percent=% hertz=Hz newton=N pascal=Pa joule=J watt=W volt=V ampere=A ohm=Ω tesla=T
  electronvolt=eV hectare=ha byte=B decibel=dB per=/ squared=² cubed=³ kg=kg g=g mg=mg ug=µg m=m km=km cm=cm mm=mm
  um=µm nm=nm s=s ms=ms mL=mL ml=ml uL=µL L=L %=%`);

export const TAGS =
  table(`chapter=h2 section=h2 subsection=h3 subsubsection=h4 paragraph=h5 part=h2 emph=em textit=em
  textbf=strong texttt=code textsuperscript=sup textsubscript=sub textoverline=overline underline=u uline=u sout=del st=del`);

export const SPACES =
  /^(?:\s*|[,;:]|\\|q?quad|newline|linebreak|hfill|enspace|thinspace|space|hspace|newblock)$/;

/** Settings, with their arguments. They print nothing. */
const SETTINGS = Object.fromEntries([
  ...each(
    "tightlist phantomsection frontmatter mainmatter backmatter listoffigures listoftables cleardoublepage onehalfspacing doublespacing singlespacing",
    "",
  ),
  ...each(
    `setlist geometry newgeometry sisetup lstset tikzset pgfplotsset usetikzlibrary addbibresource includeonly hyphenation
    linespread setstretch pagenumbering newlength selectlanguage fancyhead fancyfoot fancyhf markright arrayrulecolor`,
    "s o m",
  ),
  ...each("numberwithin counterwithin counterwithout markboth fontsize", "s m m"),
  ...each("newlist addcontentsline definecolor rowcolors", "o m m m"),
  ...each("newcounter setmainfont", "o m o"),
  ...each("newcolumntype", "m o m"),
  ...each("renewenvironment", "s m o o m m"),
]);

export function isSilent(name: string): boolean {
  return SILENT.test(name) || Object.hasOwn(SETTINGS, name);
}

/** These print no words, and nor do their arguments. */
const SILENT =
  /^(?:(?:list)?label|index|[a-z]*style|vspace|usepackage|documentclass|bibliography|(?:set|addto)(?:length|counter)|new(?:theorem|environment|page)|(?:re)?newcommand|color|(?:row|cell)color|maketitle|tableofcontents|clearpage|centering|ragged[a-z]+|(?:no)?indent|(?:small|med|big)skip|[hc]line|(?:top|mid|cmid|bottom)rule|addlinespace|end(?:first)?head|end(?:last)?foot|appendix|protect|relax|fi|xspace|tiny|small|[lL]arge|LARGE|[hH]uge|[a-z]+size|[a-z]+(?:shape|series|family)|bf|it|em|rm|sc|tt|sf|nocite|[hv]?phantom|title|author|date|affil(?:iation)?|address|institute|email|inst|orcid|doi|acmDOI|thanks|todo|deleted|printbibliography|graphicspath|hypersetup|captionsetup|makeat[a-z]+|unskip|sloppy)$/;

/** These print their last argument. */
export const WRAPPERS =
  /^(?:text(?:rm|sf|sc|sl|up|md|normal|color)?|[mf]box|(?:make|par|resize|scale|rotate|raise|color)box|hl|hyper(?:target|link|ref)|added|multirow|makecell|shortstack|keywords|IEEEauthorblockN)$/;

/** The arguments of macros that the parser does not know, in the notation of xparse. */
export const SIGNATURES = Object.fromEntries([
  ...Object.entries(SETTINGS).filter(([, { signature }]) => signature),
  ...each(
    "citep citet citealp citealt citeauthor citeyear parencite textcite autocite footcite cite",
    "s o o m",
  ),
  ...each(
    `textsuperscript textsubscript textoverline sout st uline hl text enquote eqref autoref cref Cref pageref url ensuremath keywords
    inst orcid doi acmDOI thanks institute rowcolor cellcolor cline input hypersetup captionsetup
    graphicspath IEEEauthorblockN IEEEauthorblockA`,
    "m",
  ),
  ...each(
    "title author affil affiliation address email todo added deleted num si unit ang makecell shortstack bibitem hyperref",
    "o m",
  ),
  ...each("SI qty numrange replaced href hypertarget hyperlink nicefrac sfrac texorpdfstring", "o m m"),
  ...each("SIrange qtyrange", "o m m m"),
  ...each("listlabel", "m m"),
  ...each("multirow", "o m m m"),
  ...each("cmidrule", "o d() m"),
  ...each("toprule midrule bottomrule addlinespace", "o"),
]);
