export type Bytes = Uint8Array<ArrayBuffer>;

export const HEX_ROW_BYTES = 16;

/**
 * The bytes as text, if they are UTF-8 with no NUL. A BOM is kept, so that saving keeps it.
 * With `isCut`, they may end within a character.
 */
export function textOf(bytes: Bytes, isCut = false): string | undefined {
  if (bytes.includes(0)) return undefined;
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes, {
      stream: isCut,
    });
  } catch {
    return undefined;
  }
}

export function hexRow(bytes: Bytes, row: number): { offset: string; hex: string; ascii: string } {
  const start = row * HEX_ROW_BYTES;
  const values = [...bytes.subarray(start, start + HEX_ROW_BYTES)];
  return {
    offset: start.toString(16).padStart(8, "0"),
    hex: values.map((byte) => byte.toString(16).padStart(2, "0")).join(" "),
    ascii: String.fromCharCode(...values).replace(/[^ -~]/g, "."),
  };
}
