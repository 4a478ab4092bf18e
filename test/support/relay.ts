import { join } from 'node:path'
import { type RelayOptions, startRelay } from '../../src/core/relays/server/server.ts'
import { closedAtEnd } from './cleanup.ts'
import { folder } from './files.ts'

/** An embedded relay on a free loopback port. After `close()`, `start()` brings it back with its address and events. */
export async function testRelay(options: Partial<RelayOptions> = {}) {
  const file = join(folder(), 'relay.db')
  let running = await startRelay({ file, ...options })
  const { url, port } = running
  return closedAtEnd({
    url,
    port,
    file,
    close: () => running.close(),
    async start() {
      running = await startRelay({ file, ...options, port })
    },
  })
}
