// Which transactions wait for which: https://w3c.github.io/IndexedDB/#transaction-scheduling

/** One transaction's place in the order. */
class Turn {
  #waitsFor = 0;
  #dependents = [];
  #hasEnded = false;
  #start;
  #forget;

  constructor(earlier, start, forget) {
    [this.#start, this.#forget, this.#waitsFor] = [start, forget, earlier.size];
    for (const turn of earlier) turn.#dependents.push(this);
    if (earlier.size === 0) start();
  }

  /** One that ends before its turn still holds up the later ones until then. */
  end() {
    this.#hasEnded = true;
    const over = this.#waitsFor === 0 ? [this] : [];
    for (const turn of over) {
      turn.#forget();
      for (const next of turn.#dependents.splice(0)) {
        if (--next.#waitsFor > 0) continue;
        if (next.#hasEnded) over.push(next);
        else next.#start();
      }
    }
  }
}

export class Schedule {
  /** By resource: its last `writer`, and the `readers` since. */
  #users = new Map();

  /** Calls `start` once no earlier turn conflicts with reading and writing these resources. */
  add(reads, writes, start) {
    const [read, written] = [reads, writes].map((resources) => resources.map((resource) => this.#usersOf(resource)));
    const earlier = new Set([...read, ...written].flatMap(({ writer }) => writer ?? []));
    for (const { readers } of written) for (const reader of readers) earlier.add(reader);
    const turn = new Turn(earlier, start, () => {
      for (const { readers } of read) readers.delete(turn);
      for (const users of written) if (users.writer === turn) users.writer = null;
    });
    for (const { readers } of read) readers.add(turn);
    for (const users of written) Object.assign(users, { writer: turn, readers: new Set() });
    return turn;
  }

  #usersOf(resource) {
    if (!this.#users.has(resource)) this.#users.set(resource, { writer: null, readers: new Set() });
    return this.#users.get(resource);
  }
}
