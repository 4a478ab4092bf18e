// One listener for each reader. A lock dies with its process, so it also tells whether anybody is listening.
import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { BridgeError } from '../errors.ts'
import { isLocked, type Lock, tryLock } from '../store/lock.ts'
import { readerKey } from './names.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    listener_running: { reader: string }
  }
}

/** The places of `listen`, and of one reader's `watch` on one channel. */
export const LISTEN = ':listen'
export const watchPlace = (reader: string, channel: number): string =>
  `:watch:${channel}:${hash('sha256', readerKey(reader))}`

const lockName = (place: string): string => `reader-${hash('sha256', readerKey(place)).slice(0, 24)}`

export async function startListening(dir: string, place: string, reader: string = place): Promise<Lock> {
  const lock = await tryLock(dir, lockName(place))
  if (!lock) throw new BridgeError('listener_running', { reader: reader.replace(/^:/, '') })
  return lock
}

export async function isListening(dir: string, place: string): Promise<boolean> {
  return existsSync(join(dir, 'duties', lockName(place))) && isLocked(dir, lockName(place))
}
