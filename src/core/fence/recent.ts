import { MINUTE } from '../time.ts'

const KEPT_FOR = 10 * MINUTE

/** Keeps the values that were used last, for as long as questions keep coming. */
export class Recent<Value> {
  readonly #values = new Map<string, Value>()
  readonly #idle = setTimeout(() => this.#values.clear(), KEPT_FOR).unref()

  constructor(private readonly limit: number) {}

  get(key: string, make: () => Value): Value {
    const value = this.#values.get(key) ?? make()
    // A Map keeps the order of insertion, so its first key is the one that was used longest ago.
    this.#values.delete(key)
    this.#values.set(key, value)
    const [oldest = key] = this.#values.keys()
    if (this.#values.size > this.limit) this.#values.delete(oldest)
    this.#idle.refresh()
    return value
  }

  forget(key: string): void {
    this.#values.delete(key)
  }
}
