import type { Command } from "commander";
import { DATA_OPTION, importServerBundle } from "@/lib/cli/server-bundle";

export function serveCommand(program: Command): void {
  program
    .command("serve")
    .description("run the API and the console")
    .option("--port <port>", "(default: $PORT, or 3000)")
    .option("--host <address>", "(default: $PRIMITIVES_HOST, or 127.0.0.1)")
    .option(...DATA_OPTION)
    .action(async ({ port, host, data }) => {
      const given = { PORT: port, PRIMITIVES_HOST: host, PRIMITIVES_DATA_DIR: data };
      for (const [name, value] of Object.entries(given)) if (value) process.env[name] = value;
      // In this process, so that signals reach the server directly.
      await importServerBundle("server");
    });
}
