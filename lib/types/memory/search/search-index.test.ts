import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { IndexEntry, Search } from "./protocol";
import { SearchIndex } from "./search-index";

const ANYTHING = { facets: [], since: -Infinity, until: Infinity };

function entry(id: string, text: string, more: Partial<IndexEntry> = {}): IndexEntry {
  const rest = { thread: null, occurredAt: 0, expiresAt: null, facets: [], vector: null };
  return { id, stamp: text, text, ...rest, ...more };
}

/** Each text is its own id, behind its place in the list. */
async function indexOf(texts: string[], more: (at: number) => Partial<IndexEntry> = () => ({})) {
  const index = await SearchIndex.open(":memory:", "");
  const entries = texts.map((text, at) => entry(`${at} ${text}`, text, more(at)));
  index.apply(entries, [], "built");
  return index;
}

async function search(index: SearchIndex, input: Partial<Search>) {
  return (await index.search({ conditions: ANYTHING, limit: 10, now: 0, ...input })).hits;
}

async function recall(index: SearchIndex, query: string | Partial<Search>) {
  const hits = await search(index, typeof query === "string" ? { query } : query);
  return hits.map(({ id }) => id.slice(id.indexOf(" ") + 1));
}

const LANGUAGES = [
  ["English", "What did she buy?", "She bought two kayaks", "What did the doctor say to her?"],
  ["German", "Wo sind die Häuser?", "Das Haus steht am See", "Wo sind die Kinder heute?"],
  ["French", "Où sont les chevaux ?", "L'homme vend son cheval", "Où sont les clés de la cave ?"],
  ["Spanish", "¿Dónde trabaja?", "Trabajo en un banco", "¿Dónde está el perro de la casa?"],
  ["Spanish without accents", "cancion", "Me gustan las canciones", "Me gusta la playa"],
  ["Italian", "Dove sono i gatti?", "Il gatto dorme sul letto", "Dove sono i libri?"],
  ["Portuguese", "Onde ela trabalha?", "Eu trabalho em Lisboa", "Onde ela mora agora?"],
  ["Dutch", "Waar zijn de katten?", "De kat slaapt op het bed", "Waar zijn de sleutels?"],
  ["Turkish", "Bu kitap nerede?", "Kitapları masaya koydum", "Kedi nerede uyuyor"],
  ["Polish", "Warszawa", "Mieszkam w Warszawie", "Lubię zimne mleko"],
  ["Russian", "Где живёт кошка?", "Я играю с кошкой", "Где мой паспорт?"],
  ["Greek", "ΓΑΤΕΣ", "Η γάτα κοιμάται", "Ο σκύλος τρέχει"],
  ["Arabic", "أين الكتاب؟", "قرأت كتاب التاريخ", "أين السيارة الجديدة"],
  ["Hindi", "लड़कियों", "लड़की स्कूल जाती है", "मौसम अच्छा है"],
  ["Chinese", "我的猫叫什么名字？", "邻居的小猫很可爱", "我的车是什么颜色"],
  ["Japanese", "東京で何を食べましたか", "東京タワーで寿司を食べる", "大阪で何をしましたか"],
  ["Korean", "고양이는 어디에 있어?", "고양이를 키우고 싶다", "내일 회의가 많다"],
  ["Thai", "ข้าวผัด", "ฉันชอบกินข้าวผัดมาก", "วันนี้อากาศร้อน"],
] as const;

describe("words", () => {
  test.each(LANGUAGES)("finds another form of a word in %s", async (_, query, wanted, other) => {
    expect(await recall(await indexOf([wanted, other]), query)).toEqual([wanted]);
  });

  test("finds each language in a primitive that mixes them all", async () => {
    const index = await indexOf(LANGUAGES.map(([, , wanted]) => wanted));
    for (const [name, query, wanted] of LANGUAGES) {
      expect((await recall(index, query)).slice(0, 2), name).toContain(wanted);
    }
  });

  test.each([
    ["CAFE", "We met at the café"],
    ["cafe\u0301", "We met at the café"],
    ["strasse", "Die Straße ist lang"],
    ["ｗｉｆｉ", "The wifi is down"],
    ["hay fever", "Bales of hay"],
    ["dont", "I don’t"],
    ["🎉", "Shipped 🎉"],
    ["ERR_42", "It failed with err-42"],
    ["to be or not to be", "To be, or not"],
    ["Where is Will going?", "Will moved house"],
    ['"budget" AND (NOT x*) NEAR/2 ^col:', "The budget is fixed"],
  ])("%s finds %s", async (query, wanted) => {
    expect(await recall(await indexOf([wanted, "Unrelated filler"]), query)).toEqual([wanted]);
  });

  test("does not take a shared start for a shared meaning", async () => {
    expect(
      await recall(await indexOf(["My passport", "A transaction"]), "password translation"),
    ).toEqual([]);
  });

  test("any text can be indexed, and finds itself if it has a word", async () => {
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: "grapheme", maxLength: 30 }), async (text) => {
        const index = await indexOf([text]);
        const [marks] = await index.highlights(text, [text]);
        expect(await recall(index, text)).toEqual(marks!.length > 0 ? [text] : []);
        index.close();
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("highlights every form, by offsets into the original text", async () => {
    const text = "😀 Ran home, still RUNNING";
    const [marks] = await (await indexOf([text])).highlights("Who runs?", [text]);
    expect(marks!.map(([start, end]) => text.slice(start, end))).toEqual(["Ran", "RUNNING"]);
  });
});

describe("context", () => {
  const talk = ["Ana: Which city do you like best?", "Bo: Lisbon, by far.", "Ana: Nice."];

  test("a reply is found by the words of its question, within a thread only", async () => {
    const threaded = await indexOf(talk, () => ({ thread: "t" }));
    expect((await recall(threaded, "best city"))[0]).toBe(talk[1]);
    expect(await recall(await indexOf(talk), "best city")).toEqual([talk[0]]);
    const apart = await indexOf(talk, (at) => ({ thread: `t${at}` }));
    expect(await recall(apart, "best city")).toEqual([talk[0]]);
  });

  test("a speaker counts for more than a mention", async () => {
    const index = await indexOf(["Bo: I play chess", "Ana: Bo, chess"]);
    expect((await recall(index, "Bo chess"))[0]).toBe("Bo: I play chess");
  });

  test.each(["hike in May 2023", "hike on 2023-05-08", "hike 8 may 2023", "hike 5月8日"])(
    "%s prefers what occurred then",
    async (query) => {
      const dates = ["2023-05-08", "2023-09-01", "2022-01-01"];
      const index = await indexOf(["hike one", "hike two", "hike six"], (at) => ({
        occurredAt: Date.parse(dates[at]!),
      }));
      expect((await recall(index, query))[0]).toBe("hike one");
    },
  );
});

describe("vectors", async () => {
  const vectors = [Float32Array.of(1, 0), Float32Array.of(3, 1), Float32Array.of(0, 1)];
  const index = await indexOf(["east", "red barn", "red north"], (at) => ({
    vector: vectors[at],
    facets: at === 2 ? ["far"] : [],
  }));
  const vector = Float32Array.of(2, 0);

  test("alone they rank by cosine similarity", async () => {
    const scores = (await search(index, { vector })).map((hit) => hit.score.toFixed(3));
    expect(scores).toEqual(["1.000", "0.949", "0.000"]);
  });

  test("fused, what both signals like comes first", async () => {
    expect((await recall(index, { vector, query: "red" }))[0]).toBe("red barn");
  });

  test("a filter applies before the limit", async () => {
    const conditions = { ...ANYTHING, facets: ["far"] };
    expect(await recall(index, { vector, conditions, limit: 1 })).toEqual(["red north"]);
  });
});

test("an index that was changed step by step answers like one built at once", async () => {
  const word = fc.constantFrom("ant", "ants", "bee", "cow?", "Dee:", "the");
  const step = fc.record({
    id: fc.constantFrom(..."abcdefgh"),
    // Long enough for the lists of common words to be cached.
    words: fc.option(fc.array(word, { maxLength: 300, size: "max" }), { freq: 4 }),
    thread: fc.constantFrom(null, "s", "t"),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 25, size: "max" }), async (steps) => {
      const query = "ant bee cow dee";
      const stepwise = await SearchIndex.open(":memory:", "");
      const live = new Map<string, IndexEntry>();
      for (const { id, words, thread } of steps) {
        if (words) live.set(id, entry(id, words.join(" "), { thread }));
        else live.delete(id);
        stepwise.apply(words ? [live.get(id)!] : [], words ? [] : [id], "next");
        await search(stepwise, { query });
      }
      const atOnce = await SearchIndex.open(":memory:", "");
      atOnce.apply([...live.values()], [], "built");
      const scores = async (index: SearchIndex) =>
        new Map((await search(index, { query })).map((hit) => [hit.id, hit.score.toFixed(6)]));
      expect(await scores(stepwise)).toEqual(await scores(atOnce));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a common word does not pass to the memory that takes a forgotten one's number", async () => {
  const index = await indexOf(Array(300).fill("common"));
  await search(index, { query: "common" });
  index.apply([entry("new other", "other")], ["0 common"], "next");
  expect(await recall(index, { query: "common", limit: 300 })).toEqual(Array(299).fill("common"));
});
