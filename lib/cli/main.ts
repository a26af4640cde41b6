#!/usr/bin/env node
import { Command } from "commander";
import { version } from "@/package.json";
import { COMMANDS } from "./commands";
import { reportFailure } from "./failure";

const program = new Command("primitives")
  .description("State for AI agents, with instant snapshots and forks.")
  .version(version)
  .option("--url <url>", "the server (default: $PRIMITIVES_URL, or http://127.0.0.1:3000)")
  .option("--key <key>", "an API key (default: $PRIMITIVES_API_KEY, which other users cannot see)")
  .option(
    "-g, --group <name>",
    'where names are looked up (default: the key\'s group, or "default")',
  )
  .option("--json", "print the API's JSON: one line, or one for each item of a list")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
for (const register of COMMANDS) register(program);

// A reader such as `head` has all that it wants.
process.stdout.on("error", (error) =>
  process.exit(error.code === "EPIPE" ? 0 : reportFailure(error, false)),
);

await program.parseAsync().catch((error) => {
  process.exitCode = reportFailure(error, program.opts().json);
});
