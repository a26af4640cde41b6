import { createGroup } from "@/e2e/support/fixtures";
import { toolsOfConfiguration } from "@/e2e/support/mcp";
import { button, copied, expect, expectAccessible, submitDialog, test } from "./support";

test("a new key comes with MCP configurations that work", async ({ page, api }) => {
  await page.goto(`/api-keys?group=${await createGroup(api)}`);
  await button(page, "New API key").click();
  await button(page, "None").click();
  await page.getByRole("checkbox", { name: "kv_get" }).check();
  await submitDialog(page, "Create", { Name: "agent" });
  const overHttp = await copied(page, "MCP configuration");
  await page.getByRole("radio", { name: "stdio" }).check();
  const overStdio = await copied(page, "MCP configuration");
  await expectAccessible(page, "mcp-configuration");
  expect(overStdio).not.toBe(overHttp);
  for (const configuration of [overHttp, overStdio]) {
    expect(await toolsOfConfiguration(configuration)).toEqual(["primitive_list", "kv_get"]);
  }
});
