import { posix } from "node:path";
import { types } from "mime-types";

export const UNKNOWN_TYPE = "application/octet-stream";

/** Source code whose extensions the registry lacks, or gives to something else, such as video. */
const SOURCE_CODE = /^(?:[cm]?ts|tsx|cjs|py|rb|rs|go|kt|swift|cs|vue|svelte)$/;

export function typeByName(key: string): string | undefined {
  const extension = posix.extname(key).slice(1).toLowerCase();
  return SOURCE_CODE.test(extension) ? "text/plain" : types[extension];
}
