import { fork } from 'node:child_process'
import { once } from 'node:events'
import { strToU8, Zip, ZipDeflate } from 'fflate'
import { contentsFrom } from '../../../src/core/fence/documents/contents.ts'
import { CHILD_FLAGS } from '../../../src/core/fence/documents/extract.ts'
import { packagePath } from '../../../src/core/package.ts'
import { atMost, type Cost, growth, medians, type Row, round, timed, usage } from '../harness.ts'

const MAX_MEGABYTES = 250
/** A file grows by this many bytes at a time. */
const BLOCK = 660_000
/** What each hostile file repeats. They pack several hundred times over. */
const BOMBS = {
  paragraphs: '<w:p><w:r><w:t>a</w:t></w:r></w:p>',
  'padded Chinese': `<w:p><w:r><w:t>${'漢'.repeat(20)}</w:t></w:r></w:p>${' '.repeat(300)}`,
  'empty cells': '<w:tbl><w:tr><w:tc/><w:tc/></w:tr></w:tbl>',
}

/** A docx that repeats one piece until it reaches a size, packed or unpacked. */
function hostile(piece: string, size: number, unpacked: number): Buffer {
  const chunks: Uint8Array[] = []
  let packed = 0
  const zip = new Zip((_error, chunk) => {
    chunks.push(chunk)
    packed += chunk.length
  })
  const part = new ZipDeflate('word/document.xml')
  zip.add(part)
  part.push(strToU8('<w:document><w:body>'))
  const block = strToU8(piece.repeat(Math.floor(BLOCK / Buffer.byteLength(piece))))
  for (let written = block.length; packed < size && written <= unpacked; written += block.length)
    part.push(block.slice())
  part.push(strToU8('</w:body></w:document>'), true)
  zip.end()
  return Buffer.concat(chunks)
}

async function costInChild(bytes: Buffer): Promise<Cost & { isRefused: boolean }> {
  const child = fork(packagePath('dist/document-child.js'), { serialization: 'advanced', execArgv: CHILD_FLAGS })
  child.send({ format: 'docx', bytes })
  const reply = once(child, 'message')
  const time = await timed(() => reply)
  const [{ problem }] = await reply
  const { peak } = usage(child.pid as number)
  child.kill()
  return { time, peak, isRefused: problem === 'too_large' || problem === 'damaged' }
}

/** The row says whether the large file was read or refused, since a refusal may come before any work. */
async function bombRow(work: string, large: Buffer, against: string, small: Buffer): Promise<Row> {
  const cost = await costInChild(large)
  const row = growth(`${work}, ${cost.isRefused ? 'refused' : 'read'}`, cost, against, await costInChild(small))
  return { ...row, target: `${row.target}, and under ${MAX_MEGABYTES} MB`, met: row.met && cost.peak < MAX_MEGABYTES }
}

async function marksRow(): Promise<Row> {
  const reading = (size: number) => {
    const bytes = Buffer.from(`a${'\u0301\u0316'.repeat(size / 4)}`)
    return () => contentsFrom({ name: 'a.txt', size: bytes.length, bytes: () => bytes })
  }
  const [ours, tenth] = await medians(5, reading(1e6), reading(1e5))
  return atMost(12, 'Reading a shared file of 1 MB of combining marks', ours, '100 KB', tenth)
}

export default async function documents(): Promise<Row[]> {
  const sized = (size: number): Buffer => hostile(BOMBS.paragraphs, size, Number.POSITIVE_INFINITY)
  const rows = [
    await marksRow(),
    await bombRow('A hostile docx of 3 MB, in the child', sized(3e6), '300 KB', sized(3e5)),
  ]
  for (const [kind, piece] of Object.entries(BOMBS)) {
    const [large, small] = [hostile(piece, 3e6, 66e6), hostile(piece, 3e6, 6.6e6)]
    const work = `A docx of ${kind} that unpacks to just under the limit (${round(large.length / 1000)} KB)`
    rows.push(await bombRow(work, large, 'a tenth', small))
  }
  return rows
}
