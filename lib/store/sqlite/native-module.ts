import Database from "better-sqlite3";
import { StartupError } from "@/lib/core/errors";

/** npm 12 builds it only where a project allows that, and it fits only one version of Node. */
export function requireNativeModule(): void {
  try {
    new Database(":memory:").close();
  } catch (error) {
    const [cause] = (error as Error).message.split(/ Tried:|\n/);
    throw new StartupError(
      `SQLite's native module is not built for this Node.js: ${cause}
In the folder where you installed Primitives, run:

  npm pkg set allowScripts.better-sqlite3=true --json
  npm rebuild better-sqlite3`,
    );
  }
}
