/**
 * Irregular forms, which no stemmer reaches. They matter because an English question puts its verb
 * in the base form ("What did she buy?") and the answer does not ("She bought…"). Forms that are
 * more often another word, such as "bit", "ground" and "rose", are left out.
 */
const FORMS = `
  become became, begin began begun, bend bent, bite bitten, blow blew blown, break broke broken,
  bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen, come came,
  deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank drunk, drive drove driven,
  eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
  fly flew flown flies, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
  freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown,
  hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led,
  learn learnt, leave left, lend lent, lose lost, make made, mean meant, meet met,
  overcome overcame, pay paid, rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden,
  ring rang rung, rise risen, run ran, say said, see saw seen, seek sought, sell sold, send sent,
  shake shook shaken, shoot shot, show shown, sing sang sung, sink sank sunk, sit sat, sleep slept,
  speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, strike struck,
  swim swam swum, take took taken, teach taught, tear tore torn, tell told, think thought,
  throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
  withdraw withdrew withdrawn, write wrote written,
  child children, foot feet, knife knives, man men, mouse mice, person people, shelf shelves,
  tooth teeth, wife wives, woman women`;

const baseForms = new Map(
  FORMS.split(",").flatMap((entry) => {
    const [base = "", ...forms] = entry.trim().split(" ");
    return forms.map((form) => [form, base] as const);
  }),
);

export function englishBaseForm(word: string): string {
  return baseForms.get(word) ?? word;
}
