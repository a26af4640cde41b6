import { expect, test } from "vitest";
import { readEnvFile } from "./env-file";

const CLEAN = `# A comment
export A=1 # why
B = "two # words"

KEY="-----BEGIN-----
abc==
not a pair
-----END-----" # pem
EMPTY=
URL='postgres://u:p#1@h/db?a=b'
`;

test.each([
  ["as it is", CLEAN],
  ["with a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["with no last line end", CLEAN.trimEnd()],
])("a file reads the same %s", (_, text) => {
  expect(readEnvFile(text)).toEqual({
    entries: [
      ["A", "1"],
      ["B", "two # words"],
      ["KEY", "-----BEGIN-----\nabc==\nnot a pair\n-----END-----"],
      ["EMPTY", ""],
      ["URL", "postgres://u:p#1@h/db?a=b"],
    ],
    problems: [],
  });
});

test.each([
  ["stray words", "is not NAME=value"],
  ["prod/db=x", "is not NAME=value"],
  ["PASSWORD=abc#def", '"#"'],
  ["COLOUR=#fff", '"#"'],
  ['TOKEN="abc', "never closed"],
])("%s is reported by its line's number", (line, problem) => {
  const { problems } = readEnvFile(`A=1\n${line}\nB=2`);
  expect(problems).toEqual([expect.stringMatching(`^Line 2 .*${problem}`)]);
});
