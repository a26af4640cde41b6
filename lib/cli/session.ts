import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { type List, type PrimitiveInfo, Primitives, type PrimitiveType } from "@/lib/client";
import { parseJson, stringifyJson } from "@/lib/core/json";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";
import { usageError } from "./failure";
import { type Columns, printable, Table, write } from "./output";

/** The fields of answers that hold users' JSON. They stay text, as `RawJson`, to keep every digit. */
const EXACT_FIELDS = new Set([
  "value",
  "rows",
  "last_insert_rowid",
  "before",
  "after",
  "body",
  "metadata",
]);

interface GlobalOptions {
  url?: string;
  key?: string;
  group?: string;
  json?: boolean;
}

/** What a command works with: the server, and the way that the user wants answers shown. */
export class Session {
  #client: Primitives | undefined;

  constructor(readonly options: GlobalOptions) {}

  get client(): Primitives {
    const json = {
      parse: (text: string) => parseJson(text, EXACT_FIELDS),
      stringify: stringifyJson,
    };
    const { url, key } = this.options;
    this.#client ??= new Primitives({ url, key, json, retries: 2 });
    return this.#client;
  }

  /** By id, by name, or by `type:name` where two types share a name. */
  find(reference: string, type?: PrimitiveType): Promise<PrimitiveInfo> {
    const named = PRIMITIVE_TYPES.find((name) => reference.startsWith(`${name}:`));
    const nameOrId = named ? reference.slice(named.length + 1) : reference;
    return this.client.find(nameOrId, { type: named ?? type, group: this.options.group });
  }

  /** The answer with `--json`, and else these lines. */
  show(answer: unknown, ...lines: string[]): Promise<void> {
    const shown = this.options.json ? [stringifyJson(answer ?? {})] : lines.map(printable);
    return write(shown.map((line) => `${line}\n`).join(""));
  }

  /** Prints each page as it comes, so that a list of any length takes little memory. */
  async showList<Item>(
    list: List<{ data: Item[]; next_cursor: string | null }>,
    columns: Columns<Item>,
  ): Promise<void> {
    const table = new Table(Object.keys(columns));
    const cells = Object.values(columns);
    for await (const { data } of list.pages()) {
      if (this.options.json) await write(data.map((item) => `${stringifyJson(item)}\n`).join(""));
      else await table.print(data.map((item) => cells.map((cell) => cell(item))));
    }
  }

  /** For what no snapshot can bring back. */
  async confirm(deed: string, isGiven: boolean | undefined): Promise<void> {
    if (isGiven) return;
    if (process.stdin.isTTY) {
      const prompt = createInterface(process.stdin, process.stderr);
      const answer = await prompt.question(`Really ${deed}? [y/N] `).finally(() => prompt.close());
      if (/^y(es)?$/i.test(answer.trim())) return;
    }
    throw usageError(`nothing was done; add --yes to ${deed}`);
  }
}

/** A command's action. It gets a session, then the command's arguments, then its own options. */
export function action<Args extends unknown[]>(
  run: (session: Session, ...args: Args) => Promise<unknown>,
): (this: Command, ...args: Args) => Promise<void> {
  return async function (...args) {
    await run(new Session(this.optsWithGlobals()), ...args);
  };
}
