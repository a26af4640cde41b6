import { ApiError, quote } from "@/lib/core/errors";

/** Decodes once. Node gives a URL's unescaped bytes as Latin-1, so those are escaped first. */
function percentDecode(text: string, field: string): string {
  if (!/[%\x80-\xff]/.test(text)) return text;
  try {
    return decodeURIComponent(
      text.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`),
    );
  } catch {
    throw new ApiError("invalid_request", `${field}: is not valid percent-encoded UTF-8`);
  }
}

export function decodeParams(params: Record<string, string | undefined>): Record<string, string> {
  const decoded: Record<string, string> = {};
  for (const name in params) decoded[name] = percentDecode(params[name] ?? "", name);
  return decoded;
}

/** Stricter than `URLSearchParams`, which turns a bad escape into other text without a word. */
export function decodeQuery(query: string): Record<string, string> {
  const decoded = new Map<string, string>();
  for (const pair of query.replaceAll("+", " ").split("&")) {
    if (pair === "") continue;
    const [rawName = "", ...rawValue] = pair.split("=");
    const name = percentDecode(rawName, "query");
    if (decoded.has(name)) {
      throw new ApiError("invalid_request", `the query parameter ${quote(name)} is given twice`);
    }
    decoded.set(name, percentDecode(rawValue.join("="), name));
  }
  return Object.fromEntries(decoded);
}
