import { Head } from "@/lib/history/head";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { loadGroup } from "@/lib/workspace/groups";
import { loadRoom, type Room, requireRoom } from "@/lib/workspace/plans";
import { changePrimitive, type HeadRow } from "./rows";
import { type Totals, totalsCell } from "./totals";

/** A primitive's data while one write changes it: its head, its totals and its version counter. */
export class Draft {
  readonly head: Head;
  readonly now: number;
  readonly totals: Totals;
  private version: number;

  private constructor(
    readonly tx: Writer,
    readonly app: App,
    readonly primitive: HeadRow,
    private readonly totalsBefore: Totals,
    private readonly room: Room[],
  ) {
    this.head = new Head(tx, primitive.line);
    this.now = app.now();
    this.totals = { ...totalsBefore };
    this.version = primitive.version;
  }

  /** Save one draft before opening another in the same write. */
  static async open(tx: Writer, app: App, primitive: HeadRow): Promise<Draft> {
    const room = await loadRoom(tx, await loadGroup(tx, primitive.group_name));
    const totals = (await tx.load(totalsCell, primitive.line)) as Totals;
    return new Draft(tx, app, primitive, totals, room);
  }

  nextVersion(): number {
    return ++this.version;
  }

  /** Makes sure that a version from elsewhere, as in an import, is never given out again. */
  reserveVersion(version: number): void {
    this.version = Math.max(this.version, version);
  }

  /** Changes the totals whatever the caps are, as a delete may. */
  count(items: number, bytes: number): void {
    this.totals.items += items;
    this.totals.bytes += bytes;
  }

  /** Changes the totals for something newly stored, and fails with 429 if a cap forbids it. */
  countStored(items: number, bytes: number): void {
    requireRoom(this.room, this.totals.bytes + bytes - this.primitive.size_bytes);
    this.count(items, bytes);
  }

  save(): Promise<PrimitiveRow> {
    const { bytes, dueAt } = this.totals;
    return this.saveWith({ version: this.version, size_bytes: bytes, due_at: dueAt });
  }

  /** For a slice of a large write: the size that others see stays as it was. */
  saveUnpublished(): Promise<PrimitiveRow> {
    return this.saveWith({ version: this.version });
  }

  private saveWith(changes: Partial<PrimitiveRow>): Promise<PrimitiveRow> {
    const { tx, totals, totalsBefore: before } = this;
    if (
      totals.items !== before.items ||
      totals.bytes !== before.bytes ||
      totals.dueAt !== before.dueAt
    ) {
      tx.stage(totalsCell, this.head.line, { ...totals });
    }
    return changePrimitive(tx, this.app, this.primitive.id, changes, this.primitive.branch);
  }
}
