import prettyBytes from "pretty-bytes";

const COUNT = new Intl.NumberFormat("en");
const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const UNITS = [
  { unit: "d", seconds: 86_400, wrapsAt: Infinity },
  { unit: "h", seconds: 3600, wrapsAt: 24 },
  { unit: "m", seconds: 60, wrapsAt: 60 },
  { unit: "s", seconds: 1, wrapsAt: 60 },
];

export function formatBytes(bytes: number): string {
  return prettyBytes(bytes, { binary: true });
}

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** "1 key", "1,200 keys". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatDateTime(at: number): string {
  return DATE_TIME.format(at);
}

/** A span in its largest units, such as "59m 12s". */
export function formatDuration(ms: number, units = 2): string {
  const total = Math.max(0, Math.floor(ms / 1000));
  const parts = UNITS.filter(({ seconds }) => total >= seconds)
    .slice(0, units)
    .map(({ unit, seconds, wrapsAt }) => `${Math.floor(total / seconds) % wrapsAt}${unit}`);
  return parts.filter((part) => !part.startsWith("0")).join(" ") || "0s";
}
