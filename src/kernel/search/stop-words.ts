export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Words that carry grammar and no topic, in lower case and without accents. */
export const STOP_WORDS = wordSet(`
  a about above after again against all also although am among an and another any anyone anything are around as at
  be because been before being below between both but by can cannot could did do does doing done down during
  each either else even ever every few for from further had has have having he her here hers herself him himself
  his how however i if in into is it its itself just may me might more most much many must my myself neither no nor
  not of off on once only onto or other others our ours ourselves out over own per same shall she should since so
  some someone something such than that the their theirs them themselves then there therefore these they this
  those though through thus to too toward towards under until up upon us very via was we were what whatever when
  where whereas whether which while who whom whose why will with within without would yet you your yours yourself
  s t etc et al eg ie vs
  der das und ist ein eine einen nicht von zu den dem im wie sind fur auf welche
  le la les du une est que qui dans pour sur quel quelle quels quelles sont de en
  el los las del una por para con como cual uma nao qual quais sao
  的 了 是 在 有 和 与 與 及 或 对 對 把 被 从 從 也 都 就 而 吗 嗎 呢 吧 啊 我 你 他 她 它 们 們 这 這 那 个 個 会 會 能
  为 為 请 請 不 很 哪 谁 誰 何 中 之 其 什么 什麼 为什么 為什麼 怎么 怎麼 怎样 怎樣 如何 哪些 哪里 多少 是否 可以 我们 我們
  这个 這個 那个 那個 一个 一個 关于 關於 请问 請問 告诉 告訴 一下 没有 沒有 有什么 是什么 什么是
  です ます した する ある いる これ それ この その どの どう なぜ から まで こと もの について として ですか ますか
`);

/** Ways of putting a question that say nothing of its topic. Some of these words are topics elsewhere. */
export const QUESTION_FRAMES = new RegExp(
  [
    "please|(?:tell|show|give|remind) (?:me|us)|i wonder|(?:want|like|need) to know|according to|do (?:you|we) (?:know|think)",
    "(?<=^|[.?!,] |please |you )(?:explain|describe|summari[sz]e|define|discuss|outline)",
    "(?<=what )(?:is known|is meant|kinds? of|sorts? of)",
    "(?:(?:the|my|our|these|this) )(?:papers?|holdings|library|notes|sources|literature|documents?|articles?|authors?) (?:says?|have on)",
    "(?<=what (?:do|does|did) .{1,80} )(?:say|find|mean)",
  ]
    .map((frame) => `\\b(?:${frame})\\b`)
    .join("|"),
  "g",
);
