import { parse } from "dotenv";

export interface EnvFile {
  entries: [name: string, value: string][];
  /** They name lines by number, since a line may hold a secret. */
  problems: string[];
}

/** The parser skips what it cannot read and cuts values at "#". Both would lose a secret unnoticed. */
export function readEnvFile(text: string): EnvFile {
  const entries = Object.entries(parse(text));
  const wrapped = entries.flatMap(([, value]) => value.split("\n").slice(1));
  const continuations = new Set(wrapped.map((line) => line.trim()));

  function problemOf(line: string): string | undefined {
    const isContinuation =
      continuations.has(line) || continuations.has(line.replace(/["'`]\s*(#.*)?$/, "").trim());
    if (line === "" || line.startsWith("#") || isContinuation) return undefined;
    const [name, alone] = Object.entries(parse(line))[0] ?? [];
    if (name === undefined) return "is not NAME=value";
    if (/^[^=#]+=\s*[^\s"'`#]*[^\s"'`#]#|^[^=#]+=#/.test(line)) {
      return 'has a "#" that would cut its value short; put the value in quotes';
    }
    const isUnclosed = /^["'`]/.test(alone ?? "") && /^[^=]+=\s*(["'`])(?!.*\1)/.test(line);
    const spansLines = entries.some(([other, value]) => other === name && value.includes("\n"));
    return isUnclosed && !spansLines ? "has a quote that is never closed" : undefined;
  }

  const problems = text.split(/\r\n?|\n/).flatMap((line, index) => {
    const problem = problemOf(line.trim());
    return problem ? [`Line ${index + 1} ${problem}.`] : [];
  });
  return { entries, problems };
}
