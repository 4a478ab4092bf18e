// The other end of `mine` in work.ts. It counts a nonce up in place, until the text's hash has enough zero bits.
import { hash } from 'node:crypto'
import { parentPort } from 'node:worker_threads'
import type { MiningJob } from './work.ts'

const [ZERO, NINE] = [48, 57]
const REPORT_EVERY = 16_384

function zeroBits(text: Uint8Array): number {
  // As text of one byte a character, the digest comes back sooner than as a Buffer.
  const digest = hash('sha256', text, 'binary')
  const byte = (index: number): number => digest.charCodeAt(index)
  return Math.clz32((byte(0) << 24) | (byte(1) << 16) | (byte(2) << 8) | byte(3))
}

function search({ text, start, end, bits }: MiningJob): string {
  for (let tries = 1; zeroBits(text) < bits; tries++) {
    let digit = end - 1
    while (text[digit] === NINE) text[digit--] = ZERO
    text[digit] = (text[digit] as number) + 1
    if (tries % REPORT_EVERY === 0) parentPort?.postMessage(REPORT_EVERY)
  }
  return String.fromCharCode(...text.subarray(start, end))
}

parentPort?.on('message', (job: MiningJob) => parentPort?.postMessage(search(job)))
