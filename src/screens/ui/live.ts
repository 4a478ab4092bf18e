import { isDeepStrictEqual } from 'node:util'

/** A value that tells its listeners when it changes. */
export class Live<Value> {
  readonly #listeners = new Set<() => void>()

  constructor(public value: Value) {}

  set(value: Value): void {
    if (isDeepStrictEqual(value, this.value)) return
    this.value = value
    for (const listener of [...this.#listeners]) listener()
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }
}
