import { expect, test } from "vitest";
import { parseCells } from "./cells";
import { toCsv } from "./csv";

test("CSV keeps digits, tells NULL from empty text, and lets no text become a formula", () => {
  const result = parseCells(
    String.raw`{"columns":["=a","b","c"],"rows":[
      [-9223372036854775808,null,""],
      ["=1+1\nmore"," @x","-2"],
      ["say \"7\", 8",{"base64":"+/8="},1.0]]}`,
  );
  expect(toCsv(result).split("\r\n")).toEqual([
    `\uFEFF"'=a","b","c"`,
    `-9223372036854775808,,""`,
    `"'=1+1\nmore","' @x","'-2"`,
    `"say ""7"", 8","x'fbff'",1.0`,
    "",
  ]);
});
