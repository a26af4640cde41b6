import { type Answer, type Client, listAll, ok } from "./client";
import { download, readContents } from "./content";
import { createPrimitive, type Primitive } from "./fixtures";

/** One fs primitive, as its tests call it. */
export class Files {
  constructor(
    readonly api: Client,
    readonly primitive: Primitive,
    readonly path = primitive.path,
  ) {}

  static async create(api: Client, files: Record<string, string | Buffer> = {}): Promise<Files> {
    const created = new Files(api, await createPrimitive(api, "fs"));
    for (const [path, content] of Object.entries(files)) await ok(created.put(path, content));
    return created;
  }

  url(path: string, query = ""): string {
    return `${this.path}/files/${encodeURIComponent(path)}?${query}`;
  }

  put(path: string, content: string | Buffer, query?: string): Promise<Answer> {
    return this.api.put(this.url(path, query), content);
  }

  post(route: string, body: object): Promise<Answer> {
    return this.api.post(`${this.path}/${route}`, body);
  }

  async text(path: string, query?: string): Promise<string> {
    return (await download(this.api, this.url(path, query))).toString();
  }

  /** The listed paths, with a slash after each directory's. */
  async list(query = "recursive"): Promise<string[]> {
    const entries = await listAll(this.api, `${this.path}/files?${query}`);
    return entries.map(({ path, type }) => (type === "dir" ? `${path}/` : path));
  }

  contents(): Promise<Record<string, string>> {
    return readContents(this.api, `${this.path}/files`, "?recursive&type=file");
  }

  /** Every match, over all pages, as `path:line:text`. */
  async grep(body: object): Promise<string[]> {
    const matches: string[] = [];
    let cursor = null;
    do {
      const page = await ok(this.post("grep", { ...body, cursor }));
      for (const { path, line, text } of page.data) matches.push(`${path}:${line}:${text}`);
      cursor = page.next_cursor;
    } while (cursor !== null);
    return matches;
  }
}
