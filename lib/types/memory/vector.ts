/**
 * The same direction at length 1, or null if there is no direction. Cosine similarity ignores
 * length, and this way no magnitude that a double can hold overflows a 32-bit float.
 */
export function toUnitVector(numbers: number[]): Float32Array | null {
  const largest = numbers.reduce((max, each) => Math.max(max, Math.abs(each)), 0);
  if (largest === 0) return null;
  const length = Math.sqrt(numbers.reduce((sum, each) => sum + (each / largest) ** 2, 0));
  return new Float32Array(numbers.map((each) => each / largest / length));
}

export function vectorToBytes(vector: Float32Array): Buffer {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
}

/** Copies, since a Buffer need not be aligned. */
export function bytesToVector(bytes: Uint8Array): Float32Array {
  return new Float32Array(new Uint8Array(bytes).buffer);
}
