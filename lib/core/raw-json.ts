const BRAND = Symbol.for("primitives.RawJson");

/** Users' JSON, kept as compact text: parsing it would round numbers and reorder keys. */
export class RawJson {
  constructor(readonly text: string) {}

  get [BRAND](): true {
    return true;
  }

  /** Next.js bundles its own copy of this class, so instances are known by their brand. */
  static [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}
