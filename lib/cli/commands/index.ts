import type { Command } from "commander";
import { callCommand } from "./call";
import { fsCommands, storageCommands } from "./files";
import { groupCommands } from "./groups";
import { historyCommands } from "./history";
import { keyCommands } from "./keys";
import { kvCommands } from "./kv";
import { mcpCommand } from "./mcp";
import { operatingCommands } from "./operate";
import { primitiveCommands } from "./primitives";
import { serveCommand } from "./serve";
import { sqlCommand } from "./sql";

/** In the order of the help. Every call loads all of these, so a command imports heavy code as it runs. */
export const COMMANDS: ((program: Command) => void)[] = [
  serveCommand,
  mcpCommand,
  primitiveCommands,
  kvCommands,
  sqlCommand,
  fsCommands,
  storageCommands,
  historyCommands,
  groupCommands,
  keyCommands,
  operatingCommands,
  callCommand,
];
