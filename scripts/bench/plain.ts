// The baselines' client: nostr-tools on a bare socket, storing nothing.
import { once } from 'node:events'
import { makeAuthEvent } from 'nostr-tools/nip42'
import { type Event, finalizeEvent, getPublicKey } from 'nostr-tools/pure'
import WebSocket from 'ws'
import { atEnd } from '../../test/support/cleanup.ts'

export interface Plain {
  /** Resolves once the relay has taken it. */
  publish(event: Event): Promise<void>
}

/** With `onWrap`, it signs in and resolves once the stored wraps have been handed over. */
export async function plainClient(url: string, secretKey?: Uint8Array, onWrap?: (wrap: Event) => void): Promise<Plain> {
  const socket = new WebSocket(url).setMaxListeners(0)
  atEnd(() => socket.terminate())
  const send = (...frame: unknown[]): void => socket.send(JSON.stringify(frame))
  socket.on('message', (data) => {
    const [type, first, second, third] = JSON.parse(String(data))
    if (type === 'EVENT') onWrap?.(second)
    else socket.emit(type === 'OK' ? first : type, type === 'OK' ? second || third : first)
  })
  const deliver = async (type: string, event: Event): Promise<void> => {
    send(type, event)
    const [outcome] = await once(socket, event.id)
    if (outcome !== true) throw new Error(`The relay refused an event: ${outcome}`)
  }
  const [challenge] = await once(socket, 'AUTH')
  if (secretKey) {
    await deliver('AUTH', finalizeEvent(makeAuthEvent(url, challenge), secretKey))
    send('REQ', 'wraps', { kinds: [1059], '#p': [getPublicKey(secretKey)] })
    await once(socket, 'EOSE')
  }
  return { publish: (event) => deliver('EVENT', event) }
}
