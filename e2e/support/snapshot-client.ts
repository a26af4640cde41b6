import type { IncomingMessage } from "node:http";
import { type Body, Client, type Headers } from "./client";

/** Adds `snapshot` to the query of every call. */
export class SnapshotClient extends Client {
  constructor(
    { url, key }: Client,
    private readonly snapshot: string,
  ) {
    super(url, key);
  }

  override open(
    method: string,
    path: string,
    body?: Body,
    headers?: Headers,
  ): Promise<IncomingMessage> {
    const separator = path.includes("?") ? "&" : "?";
    return super.open(method, `${path}${separator}snapshot=${this.snapshot}`, body, headers);
  }
}
