import { type ReactNode, useState } from "react";
import { CopyBlock } from "@/components/ui/copy";
import { Segmented } from "@/components/ui/segmented";

/** What an MCP host needs in order to use a key, ready to paste. */
export function McpConfig({ secret }: { secret: string }): ReactNode {
  const [transport, setTransport] = useState<"http" | "stdio">("http");
  const { origin } = location;
  const primitives = {
    http: { type: "http", url: `${origin}/mcp`, headers: { Authorization: `Bearer ${secret}` } },
    stdio: {
      command: "primitives",
      args: ["mcp"],
      env: { PRIMITIVES_URL: origin, PRIMITIVES_API_KEY: secret },
    },
  }[transport];
  return (
    <div className="grid grid-cols-1 gap-2">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <div>
          <h3 className="font-medium">Connect an agent over MCP</h3>
          <p className="text-muted">
            {transport === "http"
              ? "Paste this into your MCP host's settings."
              : "For a host that only starts programs. It needs the primitives command installed."}
          </p>
        </div>
        <Segmented
          label="Transport"
          options={{ http: "HTTP", stdio: "stdio" }}
          value={transport}
          onChange={setTransport}
        />
      </div>
      <CopyBlock
        label="MCP configuration"
        text={JSON.stringify({ mcpServers: { primitives } }, null, 2)}
      />
    </div>
  );
}
