// NIP-13 proof of work: https://github.com/nostr-protocol/nips/blob/master/13.md
import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { withOverrides } from '../overrides.ts'
import { packagePath } from '../package.ts'
import { SECOND } from '../time.ts'
import { type Rumor, serialize } from './event.ts'

const BITS = withOverrides({ requestBits: 22, messageBits: 16 })
export const REQUEST_BITS = BITS.requestBits
export const MESSAGE_BITS = BITS.messageBits

export interface MineOptions {
  readonly signal?: AbortSignal
  /** Called with the tries so far. About `2 ** bits` are needed, and any one may be the last. */
  readonly onProgress?: (tries: number) => void
}

export interface MiningJob {
  readonly text: Uint8Array
  /** Where the nonce's digits lie in `text`. */
  readonly start: number
  readonly end: number
  readonly bits: number
}

/** Leading zero bits, but no more than the miner committed to: a lucky low target does not count. */
export function workOf(event: Pick<Rumor, 'id' | 'tags'>): number {
  const committed = Number(event.tags.find((tag) => tag[0] === 'nonce')?.[2] ?? Number.POSITIVE_INFINITY)
  return Math.min(Math.clz32(Number.parseInt(event.id.slice(0, 8), 16)), committed || 0)
}

/** Starting a thread costs a third as much as mining a message, and retries come in bursts. So one waits a while. */
let spare: { readonly worker: Worker; readonly timer: NodeJS.Timeout } | undefined
const SPARE_TIME = 5 * SECOND

function takeSpare(): Worker | undefined {
  const worker = spare?.worker
  clearTimeout(spare?.timer)
  spare = undefined
  worker?.ref()
  return worker
}

async function release(worker: Worker, isIdle: boolean): Promise<void> {
  if (!isIdle || spare) return void (await worker.terminate())
  worker.removeAllListeners('message').removeAllListeners('error').unref()
  spare = { worker, timer: setTimeout(() => void takeSpare()?.terminate(), SPARE_TIME).unref() }
}

/** Finds the `nonce` tag to append to the event. Each worker changes one buffer in place, in a range of its own. */
export async function mine(event: Omit<Rumor, 'id'>, bits: number, options: MineOptions = {}): Promise<string[]> {
  const { signal, onProgress } = options
  signal?.throwIfAborted()
  const tag = (nonce: string): string[] => ['nonce', nonce, String(bits)]
  const workers = Array.from({ length: bits > MESSAGE_BITS ? availableParallelism() : 1 }, (_, index) => {
    const first = `${100 + index}000000000000`
    const text = Buffer.from(serialize({ ...event, tags: [...event.tags, tag(first)] }))
    const start = text.indexOf(`"nonce","${first}`) + '"nonce","'.length
    const job: MiningJob = { text, start, end: start + first.length, bits }
    const worker = takeSpare() ?? new Worker(packagePath('dist/work-thread.js'), { execArgv: [] })
    worker.postMessage(job)
    return worker
  })
  let abort = (): void => {}
  let tries = 0
  let finder: Worker | undefined
  try {
    return await new Promise((resolve, reject) => {
      abort = () => reject(signal?.reason)
      signal?.addEventListener('abort', abort)
      for (const worker of workers) {
        worker.on('error', reject).on('message', (result: string | number) => {
          if (typeof result === 'string') {
            finder = worker
            return resolve(tag(result))
          }
          tries += result
          onProgress?.(tries)
        })
      }
    })
  } finally {
    signal?.removeEventListener('abort', abort)
    await Promise.all(workers.map((worker) => release(worker, worker === finder)))
  }
}
