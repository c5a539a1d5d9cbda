/**
 * A map for entries that come and go with every call. V8 leaves a deleted value in the tables that a `Map` has outgrown,
 * which keep it until the next full collection; where values lead to whole pages, that causes most such collections.
 */
export class BriefMap<Key extends string | number, Value> {
  private readonly boxes = new Map<Key, { value?: Value }>();

  get size(): number {
    return this.boxes.size;
  }

  get(key: Key): Value | undefined {
    return this.boxes.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.delete(key);
    this.boxes.set(key, { value });
  }

  delete(key: Key): boolean {
    const box = this.boxes.get(key);
    if (box) box.value = undefined;
    return this.boxes.delete(key);
  }

  *[Symbol.iterator](): Generator<[Key, Value]> {
    for (const [key, { value }] of this.boxes) yield [key, value as Value];
  }
}
