import {
  bytesOf,
  type DownloadOptions,
  downloadInput,
  textOf,
  type UploadOptions,
  uploadInput,
} from "./content";
import type { ObjectInfo, ObjectPage, SignedUrl } from "./generated/types";
import { Handle } from "./handle";
import type { List } from "./list";
import type { CallOptions, Content, Options } from "./operations";

export interface PutOptions extends UploadOptions {
  metadata?: Record<string, string>;
  /** Only if the object has this ETag. */
  if_match?: string;
  /** Only if the object does not exist. */
  if_none_match?: "*";
}

export class Storage extends Handle {
  async put(
    key: string,
    content: Content,
    { metadata = {}, if_match, if_none_match, ...options }: PutOptions = {},
  ): Promise<ObjectInfo> {
    const headers = {
      "if-match": if_match,
      "if-none-match": if_none_match,
      ...Object.fromEntries(
        Object.entries(metadata).map(([name, value]) => [`x-meta-${name}`, value]),
      ),
    };
    return this.call("storage.put", { key }, uploadInput(content, options, headers));
  }

  /** The object, streamed. Read or cancel its body. */
  download(key: string, options?: DownloadOptions): Promise<Response> {
    return this.stream("storage.get", { key }, downloadInput(options));
  }

  read(key: string, options?: Omit<DownloadOptions, "if_none_match">): Promise<Uint8Array> {
    return bytesOf(this.download(key, options));
  }

  readText(key: string, options?: Omit<DownloadOptions, "if_none_match">): Promise<string> {
    return textOf(this.download(key, options));
  }

  list(options?: Options<"storage.list">): List<ObjectPage> {
    return this.paged("storage.list", {}, options);
  }

  /** Whether the object existed. */
  async delete(
    key: string,
    { if_match, ...options }: CallOptions & Pick<PutOptions, "if_match"> = {},
  ): Promise<boolean> {
    const headers = { "if-match": if_match };
    return (await this.call("storage.delete", { key }, { ...options, headers })).deleted;
  }

  /** A URL that downloads or uploads this one object with no key. */
  sign(key: string, options: Options<"storage.sign", "key">): Promise<SignedUrl> {
    return this.call("storage.sign", {}, { ...options, key });
  }
}
