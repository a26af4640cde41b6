export function fitsInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

/** Reads JSON text that is a plain integer: `1.0` and `1e3` are not. */
export function parseInt64(json: string): bigint | undefined {
  if (!/^-?\d{1,19}$/.test(json)) return undefined;
  const value = BigInt(json);
  return fitsInt64(value) ? value : undefined;
}
