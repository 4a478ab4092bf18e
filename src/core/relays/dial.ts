import { WebSocket } from 'ws'
import { messageOf } from '../errors.ts'
import { guardedLookup, isSafeToDial, UnsafeAddress } from './guard.ts'
import { proxyAgent, proxyFor } from './proxy.ts'
import { failure } from './refusal.ts'
import type { Failure, RelayAddress } from './types.ts'

/** Well above the largest wrap that we would open. */
const MAX_FRAME = 1024 * 1024

/** Node gives up on each of a name's addresses but the last after 250 ms, which a far relay or a slow line exceeds. */
const ADDRESS_PATIENCE: object = { autoSelectFamilyAttemptTimeout: 2500 }
const UNTRUSTED_CERTIFICATE = /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY)|^CERT_UNTRUSTED/

/** Starts the handshake, through the guard and any proxy. `ws` turns Nagle's delay off by itself. */
export async function dial({ url, trusted }: RelayAddress, env: NodeJS.ProcessEnv): Promise<WebSocket> {
  const target = new URL(url)
  const proxy = proxyFor(target, env)
  if (!trusted && !isSafeToDial(target, proxy !== undefined)) throw new UnsafeAddress(target.host)
  return new WebSocket(target, {
    agent: proxy ? await proxyAgent(proxy, ADDRESS_PATIENCE) : undefined,
    ...(trusted ? {} : { lookup: guardedLookup() }),
    ...ADDRESS_PATIENCE,
    followRedirects: false,
    perMessageDeflate: false,
    maxPayload: MAX_FRAME,
  })
}

export function socketFailure(error: unknown): Failure {
  const code = String((error as NodeJS.ErrnoException).code ?? '')
  const words = messageOf(error) || code
  if (error instanceof UnsafeAddress) return failure('unsafe_address', words)
  if (code === 'CERT_NOT_YET_VALID') return failure('clock', words)
  if (UNTRUSTED_CERTIFICATE.test(code)) return failure('certificate', words)
  if (/^(WS_ERR|HPE)_/.test(code)) return failure('rubbish', words)
  if (/response: 429/.test(words)) return failure('rate_limited', words)
  return failure(/response: 40[13]/.test(words) ? 'refused' : 'unreachable', words)
}
