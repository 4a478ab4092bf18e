// Running a relay of one's own.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { outwardUrls } from '../relays/server/addresses.ts'
import { DEFAULT_PORT, startRelay } from '../relays/server/server.ts'

export interface HostingOptions {
  readonly host?: string
  readonly port?: number
  readonly publicUrl?: string
}

export interface HostedRelay {
  /** The first is the one to hand out. */
  readonly urls: readonly string[]
  readonly port: number
  readonly file: string
  close(): Promise<void>
}

/** Keeps its events in `dir`, which needs no identity. */
export async function hostRelay(dir: string, options: HostingOptions): Promise<HostedRelay> {
  const { port = DEFAULT_PORT, publicUrl } = options
  // An empty host would mean every network to Node.
  const host = options.host?.trim().replace(/^\[|\]$/g, '') || '127.0.0.1'
  mkdirSync(dir, { recursive: true, mode: 0o700 })
  const file = join(dir, 'relay.db')
  const running = await startRelay({ file, host, port, publicUrl })
  const urls = publicUrl ? [running.url] : [...new Set([...outwardUrls(host, running.port), running.url])]
  return { urls, port: running.port, file, close: () => running.close() }
}
