// What each operation takes and answers, by its name in the OpenAPI document.
import type { Operations } from "./generated/types";

export type OperationName = keyof Operations;
export type PathOf<Name extends OperationName> = Operations[Name]["path"];
export type AnswerOf<Name extends OperationName> = Operations[Name]["answer"];

/** The fields of its JSON body, or else of its query. */
export type InputOf<Name extends OperationName> =
  Operations[Name]["input"] extends Record<string, never> ? unknown : Operations[Name]["input"];

/** What any call takes beside its own fields. */
export interface CallOptions {
  signal?: AbortSignal;
  /** Makes a write happen once even if another process repeats it. By default each call has its own. */
  idempotencyKey?: string;
}

/** An operation's fields, less those that a method takes as arguments. */
export type Options<Name extends OperationName, Taken extends string = never> = Omit<
  InputOf<Name>,
  Taken
> &
  CallOptions;

export type Content =
  string | Uint8Array | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>;

export interface RawOptions extends CallOptions {
  headers?: Record<string, string | undefined>;
  /** The body of an upload. */
  content?: Content;
}

export type ListName = {
  [Name in OperationName]: AnswerOf<Name> extends { next_cursor: unknown } ? Name : never;
}[OperationName];

export type PrimitiveType = Operations["primitive.create"]["input"]["type"];
