/** Tags as they are typed: with commas between them, or as a JSON list if one holds a comma. */
export function formatTags(tags: string[]): string {
  return tags.some((tag) => /,|^[\s[]|\s$/.test(tag)) ? JSON.stringify(tags) : tags.join(", ");
}

export function parseTags(text = ""): string[] {
  try {
    const list: unknown = JSON.parse(text);
    if (Array.isArray(list)) return list.map(String);
  } catch {
    // It is the usual form.
  }
  return text
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);
}
