import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "@/e2e/support/server";

export interface Sample {
  language: string;
  code: string;
}

export interface Page {
  path: string;
  text: string;
  samples: Sample[];
}

/** A fence may be indented, as in a list, and ends at one like it. */
const FENCED = /^( *)(`{3,}|~{3,}) *(\S*).*\n([\s\S]*?)^\1\2 *$/gm;

export function pageOf(path: string, text: string): Page {
  const samples = [...text.matchAll(FENCED)].map(([, indent, , language, code]) => ({
    language: language!,
    code: code!.replace(new RegExp(`^${indent}`, "gm"), ""),
  }));
  return { path, text, samples };
}

export function readPages(): Page[] {
  const docs = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  return ["README.md", ...docs.map((name) => `docs/${name}`)].map((path) =>
    pageOf(path, readFileSync(join(ROOT, path), "utf8")),
  );
}
