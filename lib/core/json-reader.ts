import { ApiError, type ErrorCode, fieldName, quote } from "./errors";
import { KIB, MAX_JSON_DEPTH, MAX_JSON_FIELDS, MAX_OBJECT_FIELDS, MIB } from "./limits";
import { RawJson } from "./raw-json";

const CHARS_PER_STEP = 32 * KIB;
const WHITESPACE = /[ \t\r\n]*/y;
/** A string that stands for itself: it has no escape, and no character that needs one. */
const PLAIN_STRING = /"[ !#-[\]-\uffff]*"/y;
const SCALAR = /[^ \t\r\n,:[\]{}"]*/y;
/** Some of a string, ending between two characters or escapes. */
const STRING_PART = /(?:[^"\\]{1,256}|\\u.{4}|\\.){1,4096}/sy;
const OPTIONAL_ESCAPE = /\\[u/]/;

/** The members that stay text. A set of names will do. `path` ends with the name. */
export interface RawNames {
  has(name: string, path: readonly (string | number)[]): boolean;
}

/** Assigning to `__proto__` would change the object's prototype. */
function setMember(object: Record<string, unknown>, name: string, value: unknown): void {
  if (name !== "__proto__") object[name] = value;
  else Object.defineProperty(object, name, { value, enumerable: true, configurable: true });
}

/**
 * Reads a JSON document in short steps, leaving chosen members as text.
 * It only finds where values begin and end; `JSON.parse` judges what is in them.
 */
export class JsonReader {
  private at = 0;
  private fields = 0;
  private stepEnd = CHARS_PER_STEP;
  private readonly path: (string | number)[] = [];

  constructor(
    private readonly text: string,
    private readonly rawFields: RawNames,
    private readonly maxRawChars = Number.POSITIVE_INFINITY,
  ) {}

  *read(): Generator<void, unknown> {
    const value = this.atContainer() ? yield* this.container() : this.scalar();
    if (this.peek() !== undefined) this.unexpected("the end");
    return value;
  }

  private *container(): Generator<void, unknown> {
    if (this.path.length >= MAX_JSON_DEPTH) this.tooDeep();
    const isList = this.text[this.at++] === "[";
    const close = isList ? "]" : "}";
    const list: unknown[] = [];
    const object: Record<string, unknown> = {};
    let members = 0;
    if (!this.take(close)) {
      do {
        if (!isList && ++members > MAX_OBJECT_FIELDS) {
          this.fail(`has over ${MAX_OBJECT_FIELDS} fields`, "payload_too_large");
        }
        const name = isList ? list.length : this.memberName(object);
        if (++this.fields > MAX_JSON_FIELDS) {
          this.fail(`the body has over ${MAX_JSON_FIELDS} fields`, "payload_too_large");
        }
        this.path.push(name);
        const isRaw = typeof name === "string" && this.rawFields.has(name, this.path);
        let value: unknown;
        if (isRaw) value = this.raw();
        else if (this.atContainer()) value = yield* this.container();
        else value = this.mayBeAtLongString() ? yield* this.longString() : this.scalar();
        if (isList) list.push(value);
        else setMember(object, name as string, value);
        this.path.pop();
        if (this.endsStep()) yield;
      } while (this.take(","));
      if (!this.take(close)) this.unexpected(`"," or "${close}"`);
    }
    return isList ? list : object;
  }

  private memberName(object: object): string {
    if (this.peek() !== '"') this.unexpected("a field name in double quotes");
    const name = this.scalar() as string;
    if (!this.take(":")) this.unexpected('":"');
    if (Object.hasOwn(object, name)) this.fail(`the field ${quote(name)} is given twice`);
    return name;
  }

  private scalar(): unknown {
    this.peek();
    const start = this.at;
    if (this.skip(PLAIN_STRING)) return this.text.slice(start + 1, this.at - 1);
    this.skipScalar();
    return this.parse(start, this.text.slice(start, this.at));
  }

  private mayBeAtLongString(): boolean {
    return this.text.length - this.at > MIB && this.peek() === '"';
  }

  private *longString(): Generator<void, string> {
    const start = this.at++;
    let value = "";
    for (let from = this.at; this.skip(STRING_PART); from = this.at) {
      value += this.parse(start, `"${this.text.slice(from, this.at)}"`);
      if (this.endsStep()) yield;
    }
    if (this.text[this.at++] !== '"') this.endless(start);
    return value;
  }

  private endsStep(): boolean {
    if (this.at <= this.stepEnd) return false;
    this.stepEnd = this.at + CHARS_PER_STEP;
    return true;
  }

  /** Spacing and optional escapes are dropped, so that equal values have equal text and size. */
  private raw(): RawJson {
    this.peek();
    const start = this.at;
    let compact = "";
    let copied = start;
    let depth = 0;
    do {
      const gap = this.at;
      const char = this.peek();
      const token = this.at;
      if (token > gap) {
        compact += this.text.slice(copied, gap);
        copied = token;
      }
      if (char === "[" || char === "{") {
        if (++depth > MAX_JSON_DEPTH) this.tooDeep();
        this.at++;
      } else if (depth > 0 && (char === "]" || char === "}" || char === "," || char === ":")) {
        if (char === "]" || char === "}") depth--;
        this.at++;
      } else {
        this.skipScalar();
        const source = char === '"' ? this.text.slice(token, this.at) : "";
        if (source.includes("\\") && OPTIONAL_ESCAPE.test(source)) {
          compact += this.text.slice(copied, token) + JSON.stringify(this.parse(token, source));
          copied = this.at;
        }
      }
      if (compact.length + this.at - copied > this.maxRawChars) {
        this.fail("the value is too large", "payload_too_large");
      }
    } while (depth > 0);
    this.parse(start, this.text.slice(start, this.at));
    return new RawJson(compact + this.text.slice(copied, this.at));
  }

  private skipScalar(): void {
    const start = this.at;
    if (this.text[start] !== '"') {
      this.skip(SCALAR);
      if (this.at === start) this.unexpected("a value");
      return;
    }
    for (let end = start, escaped = true; escaped; this.at = end + 1) {
      end = this.text.indexOf('"', end + 1);
      if (end < 0) this.endless(start);
      escaped = false;
      for (let before = end - 1; this.text[before] === "\\"; before--) escaped = !escaped;
    }
  }

  private parse(position: number, source: string): unknown {
    try {
      return JSON.parse(source);
    } catch {
      // The engine's own message quotes the text, which may be a secret.
      this.fail(`invalid JSON: the value at position ${position} is malformed`);
    }
  }

  /** Moves past whitespace to the next character. */
  private peek(): string | undefined {
    if (this.text.charCodeAt(this.at) <= 0x20) this.skip(WHITESPACE);
    return this.text[this.at];
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    const isMatch = pattern.test(this.text);
    if (isMatch) this.at = pattern.lastIndex;
    return isMatch;
  }

  private take(char: string): boolean {
    if (this.peek() !== char) return false;
    this.at++;
    return true;
  }

  private atContainer(): boolean {
    const char = this.peek();
    return char === "{" || char === "[";
  }

  private endless(start: number): never {
    this.fail(`invalid JSON: the string at position ${start} never ends`);
  }

  private tooDeep(): never {
    this.fail(`nested more than ${MAX_JSON_DEPTH} levels deep`);
  }

  private unexpected(wanted: string): never {
    this.fail(`invalid JSON: expected ${wanted} at position ${this.at}`);
  }

  private fail(problem: string, code: ErrorCode = "invalid_request"): never {
    const field = fieldName(this.path.slice(0, 4)).slice(0, 200) || "body";
    throw new ApiError(code, `${field}: ${problem}`);
  }
}
