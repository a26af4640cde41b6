/** Users' JSON, kept as compact text: parsing it would round numbers and reorder keys. */
export class RawJson {
  constructor(readonly text: string) {}
}
