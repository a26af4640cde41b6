import { buffer } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { usageError } from "@/lib/cli/failure";
import { jsonOrText, openInput, readText, sourceOf, wholeNumber } from "@/lib/cli/input";
import { time, write } from "@/lib/cli/output";
import { action, type Session } from "@/lib/cli/session";
import type { KvEntry } from "@/lib/client";
import { MAX_PAGE_ITEMS } from "@/lib/core/limits";
import type { RawJson } from "@/lib/core/raw-json";

interface SetOptions {
  file?: string;
  text?: boolean;
  bytes?: boolean;
  ttl?: string;
  ifVersion?: number;
}

function jsonOf({ value }: KvEntry): string {
  return (value as RawJson).text;
}

async function get(
  session: Session,
  store: string,
  key: string,
  options: { snapshot?: string },
): Promise<void> {
  const { id } = await session.find(store, "kv");
  const entry = await session.client.call("kv.get", { id, key }, options);
  const json = jsonOf(entry);
  if (session.options.json) await session.show(entry);
  else if (entry.encoding === "bytes") await write(Buffer.from(JSON.parse(json), "base64"));
  else await write(`${json[0] === '"' ? JSON.parse(json) : json}\n`);
}

async function valueFields(
  given: string | undefined,
  options: SetOptions,
): Promise<{ value: unknown; encoding?: "bytes" }> {
  const source = sourceOf("a value", given, options.file);
  if (options.bytes) {
    const bytes = source ? await buffer(openInput(source)) : Buffer.from(given as string);
    return { value: bytes.toString("base64"), encoding: "bytes" };
  }
  // A file's last line end is no part of the value, and `get` prints one back.
  const text = source ? (await readText(source)).replace(/\r?\n$/, "") : (given as string);
  if (text === "" && source === "-")
    throw usageError('the input is empty; to store empty text, give ""');
  return { value: options.text ? text : jsonOrText("value", text) };
}

async function set(
  session: Session,
  store: string,
  key: string,
  value: string | undefined,
  options: SetOptions,
): Promise<void> {
  const { id } = await session.find(store, "kv");
  const fields = {
    ...(await valueFields(value, options)),
    ttl: options.ttl,
    if_version: options.ifVersion,
  };
  const entry = await session.client.call("kv.set", { id, key }, fields);
  await session.show(entry, `Set ${key} (version ${entry.version}).`);
}

async function remove(
  session: Session,
  store: string,
  key: string,
  options: { ifVersion?: number },
): Promise<void> {
  const { id } = await session.find(store, "kv");
  const answer = await session.client.call(
    "kv.delete",
    { id, key },
    { if_version: options.ifVersion },
  );
  await session.show(answer, answer.deleted ? `Deleted ${key}.` : `${key} did not exist.`);
}

async function list(
  session: Session,
  store: string,
  prefix: string | undefined,
  options: { values?: boolean; snapshot?: string },
): Promise<void> {
  const { id } = await session.find(store, "kv");
  await session.showList(
    session.client.list("kv.list", { id }, { ...options, prefix, limit: MAX_PAGE_ITEMS }),
    {
      KEY: (entry) => entry.key,
      VERSION: (entry) => entry.version,
      EXPIRES: (entry) => time(entry.expires_at),
      ...(options.values && { VALUE: jsonOf }),
    },
  );
}

async function increment(session: Session, store: string, key: string, by: string): Promise<void> {
  if (!/^[+-]?\d+$/.test(by)) throw usageError("by: must be an integer");
  const { id } = await session.find(store, "kv");
  const entry = await session.client.call("kv.incr", { id }, { key, by: BigInt(by) });
  await session.show(entry, jsonOf(entry));
}

export function kvCommands(program: Command): void {
  const kv = program.command("kv").description("read and write a key-value store");
  kv.command("get <store> <key>")
    .description("print a value: text and bytes as they are, and anything else as JSON")
    .option("--snapshot <snapshot>", "read a snapshot")
    .action(action(get));
  kv.command("set <store> <key> [value]")
    .description("set a key to JSON, or to text if the value is not JSON")
    .option("-f, --file <file>", "read the value from a file (default: standard input)")
    .option("--text", "store text, even if it looks like JSON")
    .addOption(new Option("--bytes", "store bytes").conflicts("text"))
    .option("--ttl <duration>", "expire after this long, such as 15m")
    .option("--if-version <version>", "only at this version; 0 if it must not exist", wholeNumber)
    .action(action(set));
  kv.command("delete <store> <key>")
    .alias("rm")
    .description("delete a key")
    .option("--if-version <version>", "only at this version", wholeNumber)
    .action(action(remove));
  kv.command("list <store> [prefix]")
    .alias("ls")
    .description("list keys")
    .option("--values", "with their values")
    .option("--snapshot <snapshot>", "read a snapshot")
    .action(action(list));
  kv.command("incr <store> <key>")
    .argument("[by]", "an integer", "1")
    .description("add to a counter, and print it")
    .action(action(increment));
}
