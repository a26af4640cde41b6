import { expandBraces, toRegex } from "glob-to-regex.js";
import { RE2JS } from "re2js";
import { ApiError } from "@/lib/core/errors";
import { MAX_GLOB_ALTERNATIVES } from "@/lib/core/limits";

export function spansDirectories(glob: string): boolean {
  return /\/|\*\*/.test(glob);
}

/** Tests paths below `dir`. It runs on RE2, since a glob with many stars makes others backtrack. */
export function globMatcher(
  glob: string | null | undefined,
  dir: string,
): (path: string) => boolean {
  if (!glob) return () => true;
  if (expandBraces(glob, MAX_GLOB_ALTERNATIVES + 1).length > MAX_GLOB_ALTERNATIVES) {
    const problem = `its braces must make at most ${MAX_GLOB_ALTERNATIVES} patterns`;
    throw new ApiError("invalid_request", `glob: ${problem}`);
  }
  let pattern: RE2JS;
  try {
    // Without its anchors, which would keep RE2 from its fastest engine.
    pattern = RE2JS.compile(toRegex(glob.replace(/^\.?\//, "")).source.slice(1, -1));
  } catch {
    throw new ApiError("invalid_request", "glob: is not a valid pattern");
  }
  const isForNames = !spansDirectories(glob);
  return (path) =>
    pattern.testExact(path.slice(isForNames ? path.lastIndexOf("/") + 1 : dir.length));
}
