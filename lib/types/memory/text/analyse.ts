import { detectLanguage } from "./detect";
import { piecesOf, splitWords } from "./words";

/** What the index keeps of a memory's text. Words are not stemmed; see `Vocabulary`. */
export interface Analysis {
  /** The words of the text after its label. */
  body: string[];
  /** The words of a short label that opens the text, such as a speaker: "Ana: …". */
  label: string[];
  length: number;
  language: string | null;
  /** Whether the text holds a question, so that the next memory of its thread likely answers it. */
  asks: boolean;
}

const LABEL =
  /^\s*\p{L}[\p{L}\p{M}\p{N}._'’-]{0,23}(?: [\p{L}\p{M}\p{N}._'’-]{1,24}){0,2}(?::\s|：)/u;
const QUESTION = /[?؟](?![\p{L}\p{N}])|？/u;

function withPieces(words: string[]): string[] {
  return words.concat(words.flatMap(piecesOf));
}

export function analyse(text: string): Analysis {
  const labelEnd = LABEL.exec(text)?.[0].length ?? 0;
  const label: string[] = [];
  const body: string[] = [];
  for (const word of splitWords(text)) (word.start < labelEnd ? label : body).push(word.text);
  return {
    body: withPieces(body),
    label: withPieces(label),
    length: label.length + body.length,
    language: detectLanguage(body)?.code ?? null,
    asks: QUESTION.test(text),
  };
}
