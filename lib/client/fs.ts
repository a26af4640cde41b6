import {
  bytesOf,
  type DownloadOptions,
  downloadInput,
  textOf,
  type UploadOptions,
  uploadInput,
} from "./content";
import type { FileInfo, FilePage, GrepPage, Unpacked } from "./generated/types";
import { Handle } from "./handle";
import type { List } from "./list";
import type { CallOptions, Content, Options } from "./operations";

type ReadOptions = Options<"fs.read"> & DownloadOptions;

export class Fs extends Handle {
  async write(
    path: string,
    content: Content,
    options?: Options<"fs.write"> & UploadOptions,
  ): Promise<FileInfo> {
    return this.call("fs.write", { path }, uploadInput(content, options));
  }

  /** The file, streamed. Read or cancel its body. */
  download(path: string, options?: ReadOptions): Promise<Response> {
    return this.stream("fs.read", { path }, downloadInput(options));
  }

  read(path: string, options?: Omit<ReadOptions, "if_none_match">): Promise<Uint8Array> {
    return bytesOf(this.download(path, options));
  }

  readText(path: string, options?: Omit<ReadOptions, "if_none_match">): Promise<string> {
    return textOf(this.download(path, options));
  }

  stat(path: string, options?: CallOptions): Promise<FileInfo> {
    return this.call("fs.stat", {}, { ...options, path });
  }

  list(options?: Options<"fs.list">): List<FilePage> {
    return this.paged("fs.list", {}, options);
  }

  grep(pattern: string, options?: Options<"fs.grep", "pattern">): List<GrepPage> {
    return this.paged("fs.grep", {}, { ...options, pattern });
  }

  /** Replaces the literal text `old` with `new`. */
  edit(path: string, change: Options<"fs.edit", "path">): Promise<FileInfo> {
    return this.call("fs.edit", {}, { ...change, path });
  }

  append(
    path: string,
    text: string,
    options?: Options<"fs.append", "path" | "text">,
  ): Promise<FileInfo> {
    return this.call("fs.append", {}, { ...options, path, text });
  }

  mkdir(path: string, options?: CallOptions): Promise<FileInfo> {
    return this.call("fs.mkdir", {}, { ...options, path });
  }

  move(from: string, to: string, options?: Options<"fs.move", "from" | "to">): Promise<FileInfo> {
    return this.call("fs.move", {}, { ...options, from, to });
  }

  copy(from: string, to: string, options?: Options<"fs.copy", "from" | "to">): Promise<FileInfo> {
    return this.call("fs.copy", {}, { ...options, from, to });
  }

  /** How many files were deleted. */
  async delete(path: string, options?: Options<"fs.delete">): Promise<number> {
    return (await this.call("fs.delete", { path }, options)).deleted;
  }

  /** A directory as a tar.gz, streamed. */
  pack(options?: Options<"fs.export">): Promise<Response> {
    return this.stream("fs.export", {}, options);
  }

  /** Writes all the files of a tar or tar.gz, or none. */
  async unpack(archive: Content, options?: Options<"fs.unpack">): Promise<Unpacked> {
    return this.call("fs.unpack", {}, uploadInput(archive, options));
  }
}
