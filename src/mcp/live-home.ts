// The server outlives any trouble with its home: it opens it when it is needed, and again after it was found damaged.
import { startCourierWhenSetUp } from '../core/api/delivery.ts'
import { type Home, openHome, type Running } from '../core/api/home.ts'
import { pruneLocal } from '../core/api/messages.ts'

export class LiveHome {
  #opening?: Promise<{ home: Home; courier: Running }>

  constructor(
    private readonly dir: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  async open(): Promise<Home> {
    this.#opening ??= openHome(this.dir).then(
      (home) => {
        pruneLocal(home).catch(() => {})
        return { home, courier: startCourierWhenSetUp(home, this.onError) }
      },
      (error) => {
        this.#opening = undefined
        throw error
      },
    )
    return (await this.#opening).home
  }

  async close(): Promise<void> {
    const opening = this.#opening
    this.#opening = undefined
    const opened = await opening?.catch(() => undefined)
    await opened?.courier.stop().catch(this.onError)
    await opened?.home.close().catch(this.onError)
  }
}
