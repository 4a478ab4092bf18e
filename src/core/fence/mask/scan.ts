import { isUtf8 } from 'node:buffer'
import { BridgeError } from '../../errors.ts'
import { findSecrets, refuseSecrets } from './secrets.ts'

interface FileBytes {
  readonly name: string
  readonly bytes: Uint8Array
}

interface Written {
  readonly body: string
  readonly type?: string
  readonly thread?: string | true
  readonly to?: string
  readonly files?: readonly FileBytes[]
}

const SLICE = 8 * 1024 * 1024
/** Longer than any secret, so that none is cut in two. */
const OVERLAP = 64 * 1024

export async function scanDraft({ body, type, thread, to, files = [] }: Written): Promise<void> {
  await refuseSecrets(body, 'message')
  const labels = [type, thread, to, ...files.map(({ name }) => name)].filter((label) => typeof label === 'string')
  await refuseSecrets(labels.join('\n'), 'message')
  for (const file of files) await scanFile(file)
}

/** Noise would look like a password sooner or later. But one stray byte in a log must not switch the scan off. */
function stretchesOfText(bytes: Buffer): string {
  return (
    bytes
      .toString('latin1')
      .match(/[\t\n\r -~]{20,1000000}/g)
      ?.join('\n') ?? ''
  )
}

async function scanFile({ name, bytes }: FileBytes): Promise<void> {
  const whole = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const wide = { fffe: 'utf-16le', feff: 'utf-16be' }[whole.toString('hex', 0, 2)]
  const isText = wide || isUtf8(whole)
  for (let start = 0; start < whole.length; start += SLICE) {
    const slice = whole.subarray(start, start + SLICE + OVERLAP)
    const [found] = await findSecrets(isText ? new TextDecoder(wide).decode(slice) : stretchesOfText(slice))
    const line = isText && start === 0 ? found?.line : undefined
    if (found) throw new BridgeError('holds_secret', { kind: found.kind, place: name, line })
  }
}
