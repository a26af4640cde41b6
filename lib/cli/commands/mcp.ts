import type { Command } from "commander";
import { McpBridge } from "@/lib/cli/mcp-bridge";
import { action } from "@/lib/cli/session";

export function mcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve MCP over stdio, as a bridge to a running server")
    .action(
      action(({ client, options }) =>
        new McpBridge(client.url, options.key ?? process.env.PRIMITIVES_API_KEY).run(),
      ),
    );
}
