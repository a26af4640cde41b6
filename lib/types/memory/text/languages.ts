import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as bulgarian } from "@orama/stemmers/bulgarian";
import { stemmer as danish } from "@orama/stemmers/danish";
import { stemmer as dutch } from "@orama/stemmers/dutch";
import { stemmer as english } from "@orama/stemmers/english";
import { stemmer as finnish } from "@orama/stemmers/finnish";
import { stemmer as french } from "@orama/stemmers/french";
import { stemmer as german } from "@orama/stemmers/german";
import { stemmer as greek } from "@orama/stemmers/greek";
import { stemmer as hungarian } from "@orama/stemmers/hungarian";
import { stemmer as hindi } from "@orama/stemmers/indian";
import { stemmer as indonesian } from "@orama/stemmers/indonesian";
import { stemmer as italian } from "@orama/stemmers/italian";
import { stemmer as lithuanian } from "@orama/stemmers/lithuanian";
import { stemmer as norwegian } from "@orama/stemmers/norwegian";
import { stemmer as portuguese } from "@orama/stemmers/portuguese";
import { stemmer as romanian } from "@orama/stemmers/romanian";
import { stemmer as russian } from "@orama/stemmers/russian";
import { stemmer as spanish } from "@orama/stemmers/spanish";
import { stemmer as swedish } from "@orama/stemmers/swedish";
import { stemmer as tamil } from "@orama/stemmers/tamil";
import { stemmer as turkish } from "@orama/stemmers/turkish";
import { stemmer as ukrainian } from "@orama/stemmers/ukrainian";
import { stopwords as ar } from "@orama/stopwords/arabic";
import { stopwords as bg } from "@orama/stopwords/bulgarian";
import { stopwords as da } from "@orama/stopwords/danish";
import { stopwords as nl } from "@orama/stopwords/dutch";
import { stopwords as en } from "@orama/stopwords/english";
import { stopwords as fi } from "@orama/stopwords/finnish";
import { stopwords as fr } from "@orama/stopwords/french";
import { stopwords as de } from "@orama/stopwords/german";
import { stopwords as el } from "@orama/stopwords/greek";
import { stopwords as hu } from "@orama/stopwords/hungarian";
import { stopwords as hi } from "@orama/stopwords/indian";
import { stopwords as id } from "@orama/stopwords/indonesian";
import { stopwords as it } from "@orama/stopwords/italian";
import { stopwords as ja } from "@orama/stopwords/japanese";
import { stopwords as lt } from "@orama/stopwords/lithuanian";
import { stopwords as zh } from "@orama/stopwords/mandarin";
import { stopwords as nb } from "@orama/stopwords/norwegian";
import { stopwords as pt } from "@orama/stopwords/portuguese";
import { stopwords as ro } from "@orama/stopwords/romanian";
import { stopwords as ru } from "@orama/stopwords/russian";
import { stopwords as es } from "@orama/stopwords/spanish";
import { stopwords as sv } from "@orama/stopwords/swedish";
import { stopwords as ta } from "@orama/stopwords/tamil";
import { stopwords as tr } from "@orama/stopwords/turkish";
import { stopwords as uk } from "@orama/stopwords/ukrainian";
import { englishBaseForm } from "./english-forms";
import { splitWords, withoutAccents } from "./words";

export interface Language {
  code: string;
  script: RegExp;
  stem: (word: string) => string;
  stopWords: Set<string>;
}

const LATIN = /\p{sc=Latn}/u;
const CYRILLIC = /\p{sc=Cyrl}/u;

/** A longer list also holds words that carry meaning, such as "trabajo". Those are rarely short. */
const TRUSTED_LIST_WORDS = 250;
const SHORT_WORD_CHARS = 4;

/** `unlisted` adds what the published list lacks, which is mostly question words. */
function language(
  code: string,
  script: RegExp,
  stem: Language["stem"],
  listed: string[],
  unlisted = "",
): Language {
  const trusted = listed.filter(
    (word) => listed.length <= TRUSTED_LIST_WORDS || word.length <= SHORT_WORD_CHARS,
  );
  const words = [...trusted, ...unlisted.split(" ")]
    .map(splitWords)
    .flatMap((parts) => (parts.length === 1 ? parts.map((part) => part.text) : []));
  return { code, script, stem, stopWords: new Set([...words, ...words.map(withoutAccents)]) };
}

/** Where the evidence is even, the earlier language wins. */
export const LANGUAGES: Language[] = [
  language("en", LATIN, (word) => english(englishBaseForm(word)), en, "a s d m ll re ve"),
  language("de", LATIN, german, de, "wann warum wer wen wem wessen wieso woher wohin"),
  language("fr", LATIN, french, fr, "a quand où comment pourquoi combien quoi"),
  language(
    "es",
    LATIN,
    spanish,
    es,
    "cuándo dónde quién quiénes cuáles cuánto cuánta cuántos cuántas",
  ),
  language("pt", LATIN, portuguese, pt, "é onde quanto quantos quantas quais"),
  language("it", LATIN, italian, it, "quando cosa quale quali quanto quanti quante perché"),
  language("nl", LATIN, dutch, nl, "waar wanneer waarom welk welke hoeveel"),
  language("sv", LATIN, swedish, sv),
  language("da", LATIN, danish, da, "hvornår hvorfor hvordan hvem"),
  language("nb", LATIN, norwegian, nb),
  language("fi", LATIN, finnish, fi, "milloin miksi miten"),
  language("hu", LATIN, hungarian, hu, "mikor miért hogyan melyik"),
  language("ro", LATIN, romanian, ro),
  language("tr", LATIN, turkish, tr, "nerede neden nasıl hangi"),
  language("id", LATIN, indonesian, id, "kapan siapa mengapa berapa bagaimana"),
  language("lt", LATIN, lithuanian, lt, "kodėl"),
  language("ru", CYRILLIC, russian, ru, "почему сколько какие каком какую"),
  language("uk", CYRILLIC, ukrainian, uk, "коли де хто чому який яка скільки"),
  language("bg", CYRILLIC, bulgarian, bg, "какво колко"),
  language("el", /\p{sc=Grek}/u, greek, el, "πότε γιατί"),
  language("ar", /\p{sc=Arab}/u, arabic, ar, "متى ماذا لماذا"),
  language("hi", /\p{sc=Deva}/u, hindi, hi, "कब क्या कहाँ क्यों"),
  language("ta", /\p{sc=Taml}/u, tamil, ta),
  language("zh", /\p{sc=Han}/u, String, zh),
  language("ja", /[\p{sc=Hira}\p{sc=Kana}]/u, String, ja, "いつ なぜ どう どんな 誰 した ま てい"),
];
