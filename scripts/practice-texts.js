// The words of the practice material. Its authors are no one, and its findings are made up.

export const NOTICE = "Practice material for Carrel. The study, its authors and its numbers are made up.";
export const JOURNAL = "Practice Papers";

/** A page is HTML. */
export const PAPERS = [
  {
    key: "example2021",
    author: "Example Institute",
    year: 2021,
    volume: 1,
    firstPage: 11,
    title: "An afternoon nap and word recall: a made-up trial",
    note: "The best designed of the three. Ask whether the effect lasts.",
    pages: [
      `<h2>Abstract</h2>
      <p>We asked whether a short sleep helps people to remember what they have just learned. In a randomised trial,
      students learned a list of words and then either napped or rested awake. Napping improves word recall. The gain
      was modest, and we did not test whether it lasts.</p>
      <h2>1 Introduction</h2>
      <p>Students are often told to sleep on what they have learned. That advice concerns a whole night, and few of them
      can spare one between a lecture and a test. We therefore tried the shortest sleep that fits into a working day.</p>
      <h2>2 Methods</h2>
      <p>A total of 48 students were randomised to a nap or to quiet rest. Each learned 40 pairs of words at noon, and
      then lay for 30 minutes in a darkened room. The trial lasted 2 weeks. The main outcome was the number of word
      pairs recalled at five in the afternoon. Those who marked the tests did not know who had slept.</p>`,
      `<h2>3 Results</h2>
      <p>Students who napped recalled 4 more word pairs than students who rested. Napping reduces afternoon sleepiness.
      Nobody left the trial.</p>
      <p class="caption">Table 1. Word pairs recalled, out of 40.</p>
      <table><tr><th>Group<th>Students<th>At noon<th>At five
      <tr><td>Nap<td>24<td>33<td>29<tr><td>Quiet rest<td>24<td>33<td>25</table>
      <h2>4 Discussion</h2>
      <p>A nap seems to slow forgetting, since both groups began from the same score. All who took part were young and
      healthy, and the result may not hold for others. A list of words is also far simpler than a lecture.</p>`,
    ],
  },
  {
    key: "sample2022",
    author: "Sample College",
    year: 2022,
    volume: 2,
    firstPage: 45,
    title: "Long naps and grogginess: a made-up crossover trial",
    pages: [
      `<h2>Abstract</h2>
      <p>People who nap often wake feeling worse. In a crossover trial, office workers took naps of two lengths on
      different days. A long nap causes grogginess because the sleeper wakes from deep sleep. Short naps had no such cost.</p>
      <h2>1 Introduction</h2>
      <p>Grogginess is the slowness of thought that follows waking. It matters most to those who must go straight back
      to work. We asked how far it depends on the length of the nap.</p>
      <h2>2 Methods</h2>
      <p>We enrolled 30 adults who worked in offices. Each took naps of 20 minutes and of 90 minutes, in an order that was
      drawn by lot. The trial lasted 4 weeks. The main outcome was reaction time just after waking.</p>`,
      `<h2>3 Results</h2>
      <p>Reaction time was 60 milliseconds slower after a long nap than after a short one. Grogginess faded within
      half an hour of waking. Most of the workers preferred the short nap.</p>
      <h2>4 Discussion</h2>
      <p>Someone who must act quickly on waking should keep a nap short. The workers knew how long they had slept, which
      may have coloured their effort. We did not test memory.</p>`,
    ],
  },
  {
    key: "practice2023",
    author: "Practice Society",
    year: 2023,
    volume: 3,
    firstPage: 102,
    title: "Daily naps in later life: a made-up survey",
    pages: [
      `<h2>Abstract</h2>
      <p>Many people take up napping when they retire. We asked retired people about their days and their nights.
      Daily napping is associated with broken night sleep. A survey cannot show which of the two comes first.</p>
      <h2>1 Introduction</h2>
      <p>Trials of naps mostly study the young, and only for a short while. Less is known of those who have made a habit
      of it. We asked them.</p>
      <h2>2 Methods</h2>
      <p>A total of 212 adults over the age of 65 were recruited by post. Each kept a diary of sleep. The diaries were kept
      for 6 months. The main outcome was the number of wakings in a night.</p>`,
      `<h2>3 Results</h2>
      <p>Those who napped every day woke 3 times a night, and the others woke twice. The difference was the same among
      women and men.</p>
      <h2>4 Discussion</h2>
      <p>A nap may spoil the night, or a bad night may bring on the nap. Illness could lie behind both. Only a trial
      could tell these apart.</p>`,
    ],
  },
];

/** Its second citation names the wrong work, and its third sentence has a wrong number. */
export const CHAPTER = {
  title: "Should a scholar nap?",
  paragraphs: [
    "This is a chapter to practise on. Its sources are made up, and it has mistakes for Carrel to find.",
    "Students who napped recalled 4 more word pairs than students who rested (Example Institute, 2021, p. 12). Grogginess faded within half an hour of waking (Example Institute, 2021).",
    "Reaction time was 90 milliseconds slower after a long nap than after a short one (Sample College, 2022). Daily napping is associated with broken night sleep (Practice Society, 2023).",
  ],
};
