// Every operation through REST, the client and MCP, on a small input and a large one.
// It prints all their times, and reports the slowest.
import { benchServer, type Figure, median, milliseconds, progress } from "@/bench/harness";
import { type Input, type Interface, interfacesOf } from "@/bench/interfaces";
import { type Size, takeTour } from "@/bench/tour";
import { Primitives } from "@/lib/client";
import { ENDPOINTS } from "@/lib/client/generated/endpoints";

const SIZES: (Size & { rounds: number })[] = [
  { name: "small", items: 1, bytes: 200, rounds: 15 },
  { name: "large", items: 100, bytes: 8000, rounds: 5 },
];
const SLOWEST_SHOWN = 3;
const COLUMN_CHARS = 14;

/** One interface at one size, with the median time of each operation that it offers. */
interface Column {
  name: string;
  medians: Map<string, number>;
}

function printTable(columns: Column[]): void {
  const printRow = (name: string, cells: string[]): void =>
    progress(name.padEnd(22) + cells.map((cell) => cell.padStart(COLUMN_CHARS)).join(""));
  printRow(
    "Milliseconds",
    columns.map(({ name }) => name),
  );
  for (const operation of Object.keys(ENDPOINTS)) {
    printRow(
      operation,
      columns.map(({ medians }) => medians.get(operation)?.toFixed(1) ?? ""),
    );
  }
}

function figuresOf({ name, medians }: Column): Figure[] {
  const slowest = [...medians].sort(([, a], [, b]) => b - a).slice(0, SLOWEST_SHOWN);
  return [
    { name: `Routes by ${name}: the median one`, unit: "ms", value: median([...medians.values()]) },
    ...slowest.map(([operation, value]) => ({
      name: `Routes by ${name}: ${operation}`,
      unit: "ms",
      value,
    })),
  ];
}

export default async function routes(): Promise<Figure[]> {
  const server = await benchServer();
  const { url, accountKey } = server;
  const client = new Primitives({ url, key: accountKey });
  const interfaces = await interfacesOf(server);

  /** What an interface does not offer is done by REST, untimed, since later calls may need it. */
  function tourBy(way: Interface, size: Size, times: Map<string, number[]>): Promise<void> {
    return takeTour({
      ...size,
      client,
      accountKey,
      async time(operation, path, input) {
        const call = (by: Interface): Promise<unknown> =>
          by.call(operation, path, (input ?? {}) as Input);
        if (!way.offers(operation)) return void (await call(interfaces[0]));
        times.set(operation, [
          ...(times.get(operation) ?? []),
          await milliseconds(() => call(way)),
        ]);
      },
    });
  }

  const columns: Column[] = [];
  for (const size of SIZES) {
    progress(`Every operation, ${size.name}`);
    const runs = interfaces.map((way) => ({ way, times: new Map<string, number[]>() }));
    for (let round = 0; round < size.rounds; round++) {
      for (const { way, times } of runs) await tourBy(way, size, times);
    }
    for (const { way, times } of runs) {
      const medians = new Map([...times].map(([operation, all]) => [operation, median(all)]));
      columns.push({ name: `${way.name}, ${size.name}`, medians });
    }
  }
  printTable(columns);
  const untimed = Object.keys(ENDPOINTS).filter((name) => !columns[0]?.medians.has(name));
  return [
    ...columns.flatMap(figuresOf),
    {
      name: "Operations that the tour leaves out",
      unit: "",
      value: untimed.length,
      target: { atMost: 0 },
    },
  ];
}
