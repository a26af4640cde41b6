import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI } from "@/e2e/support/cli";
import { createGroup } from "@/e2e/support/fixtures";
import { button, copied, expect, expectAccessible, submitDialog, test } from "./support";

test("a new key comes with MCP configurations that work", async ({ page, api }) => {
  await page.goto(`/api-keys?group=${await createGroup(api)}`);
  await button(page, "New API key").click();
  await button(page, "None").click();
  await page.getByRole("checkbox", { name: "kv_get" }).check();
  await submitDialog(page, "Create", { Name: "agent" });
  const configuration = async () =>
    JSON.parse(await copied(page, "MCP configuration")).mcpServers.primitives;
  const { url, headers } = await configuration();
  await page.getByRole("radio", { name: "stdio" }).check();
  const { command, args, env } = await configuration();
  await expectAccessible(page, "mcp-configuration");
  expect(command).toBe("primitives");

  for (const transport of [
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
    new StdioClientTransport({ command: process.execPath, args: [CLI, ...args], env }),
  ]) {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(transport);
    const { tools } = await client.listTools().finally(() => client.close());
    expect(tools.map(({ name }) => name)).toEqual(["primitive_list", "kv_get"]);
  }
});
