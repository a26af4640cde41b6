/** One of the server's own bundles in `dist`, for a command that works on the data folder. */
export function importServerBundle<Exports>(name: string): Promise<Exports> {
  return import(new URL(`../${name}.js`, import.meta.url).href);
}

export const DATA_OPTION = [
  "--data <folder>",
  "the data folder (default: $PRIMITIVES_DATA_DIR, or ./data)",
] as const;

export function dataFolder(given: string | undefined): string {
  return given || process.env.PRIMITIVES_DATA_DIR || "data";
}
