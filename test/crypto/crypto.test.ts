import { scryptSync } from 'node:crypto'
import { readdirSync, statSync } from 'node:fs'
import fc from 'fast-check'
import { getPow } from 'nostr-tools/nip13'
import { npubEncode, nsecEncode } from 'nostr-tools/nip19'
import { getConversationKey } from 'nostr-tools/nip44'
import { unwrapEvent, wrapEvent } from 'nostr-tools/nip59'
import { getPublicKey, verifyEvent } from 'nostr-tools/pure'
import { describe, expect, test } from 'vitest'
import { codeKeys } from '../../src/core/crypto/code.ts'
import { conversationKey, throwawayKeys } from '../../src/core/crypto/curve.ts'
import { open, screen, seal } from '../../src/core/crypto/envelope.ts'
import { createRumor, fitsEnvelope, MAX_RUMOR_BYTES } from '../../src/core/crypto/event.ts'
import { createIdentity, identityFile } from '../../src/core/crypto/identity.ts'
import { isSecretKey, keysFrom } from '../../src/core/crypto/keys.ts'
import { formatLink, parseLink } from '../../src/core/crypto/link.ts'
import { mine, workOf } from '../../src/core/crypto/work.ts'
import { folder } from '../support/files.ts'

const [sender, recipient] = [throwawayKeys(), throwawayKeys()]
const draft = (content = 'héllo "✓"\n') => ({ kind: 14, tags: [], content })
const rumor = createRumor(sender.pubkey, draft())

describe('an envelope', () => {
  test('uses the same keys as nostr-tools', () => {
    const secret = fc.uint8Array({ minLength: 32, maxLength: 32 }).filter(isSecretKey)
    const agree = fc.property(secret, secret, (mine, theirs) => {
      const { pubkey } = keysFrom(theirs)
      expect(pubkey).toBe(getPublicKey(theirs))
      expect([...conversationKey(mine, pubkey)]).toEqual([...getConversationKey(mine, pubkey)])
    })
    fc.assert(agree, { seed: 1, numRuns: 25 })
  })

  test('is opened by nostr-tools, and opens theirs', async () => {
    const wrap = await seal(sender, recipient.pubkey, rumor)
    expect(verifyEvent({ ...wrap })).toBe(true)
    expect(unwrapEvent(wrap, recipient.secretKey)).toEqual(rumor)
    const theirs = screen(wrapEvent(draft(), sender.secretKey, recipient.pubkey), recipient.pubkey)
    expect(open(recipient, theirs)).toMatchObject({ pubkey: sender.pubkey, ...draft() })
  })

  test('is back-dated by up to two days, and expires in seven to nine', async () => {
    const wraps = await Promise.all(Array.from({ length: 40 }, () => seal(sender, recipient.pubkey, rumor)))
    const days = (seconds) => (seconds - Date.now() / 1000) / 86_400
    const [ages, lives] = [wraps.map((wrap) => -days(wrap.created_at)), wraps.map((wrap) => days(wrap.tags[1][1]))]
    expect([Math.min(...ages), Math.max(...ages) - 0.001].map(Math.floor)).toEqual([0, 1])
    expect([Math.min(...lives) + 0.001, Math.max(...lives)].map(Math.floor)).toEqual([7, 8])
  })

  test('around the largest rumor stays under the 64 KB that relays allow', async () => {
    const room = MAX_RUMOR_BYTES - JSON.stringify(createRumor(sender.pubkey, draft(''))).length
    expect([room, room + 1].map((size) => fitsEnvelope(draft('x'.repeat(size))))).toEqual([true, false])
    const wrap = await seal(sender, recipient.pubkey, createRumor(sender.pubkey, draft('x'.repeat(room))))
    expect(JSON.stringify(['EVENT', wrap]).length).toBeLessThan(65_536)
  })
})

describe('proof of work', () => {
  test('is what NIP-13 counts, up to the target that was committed to', async () => {
    const wrap = await seal(sender, recipient.pubkey, rumor, { bits: 12 })
    expect(getPow(wrap.id)).toBeGreaterThanOrEqual(12)
    expect([workOf(wrap), verifyEvent({ ...wrap })]).toEqual([12, true])
    expect(workOf({ id: '0'.repeat(64), tags: [['nonce', '1', '4']] })).toBe(4)
  })

  test('reports progress while the main thread is free, and can be stopped', async () => {
    const stopping = new AbortController()
    await expect(mine(rumor, 32, { signal: stopping.signal, onProgress: () => stopping.abort() })).rejects.toThrow(
      /abort/,
    )
  })
})

describe('a link', () => {
  const address = { pubkey: sender.pubkey, relays: ['wss://relay.example.com'] }
  const link = formatLink(address)
  const code = link.replace('agentbridge:', '')

  test.each([
    ['bare', code],
    ['as a nostr: address', `nostr:${code}`],
    ['in quotes', `“${link}”`],
    ['in angle brackets', ` <${link}>\r\n`],
    ['in capitals', link.toUpperCase()],
    ['wrapped in a quoted mail', link.replace(/.{40}/g, '$&\r\n> ')],
    ['after a byte-order mark, and ending a sentence', `\ufeff${link}.`],
  ])('is read %s', (_how, pasted) => expect(parseLink(pasted)).toEqual(address))

  test.each([
    ['mangled', link.slice(0, -1)],
    ['no_relays', npubEncode(sender.pubkey)],
    ['secret_key', nsecEncode(sender.secretKey)],
    ['not_a_link', ''],
  ])('is refused as %s', (problem, pasted) => {
    expect(() => parseLink(pasted)).toThrow(expect.objectContaining({ details: { problem } }))
  })
})

test('an identity is created once, in a private file, whoever comes second', () => {
  const dir = folder()
  expect(createIdentity(dir).pubkey).toBe(createIdentity(dir).pubkey)
  expect(readdirSync(dir)).toEqual(['identity.json'])
  if (process.platform !== 'win32') expect(statSync(identityFile(dir)).mode & 0o777).toBe(0o600)
})

test('a rumor with an empty `sig` or other fields, as some clients write, opens as the six that its id covers', async () => {
  const [sender, recipient] = [throwawayKeys(), throwawayKeys()]
  const rumor = createRumor(sender.pubkey, { kind: 14, tags: [], content: 'hello' })
  const wrap = await seal(sender, recipient.pubkey, { ...rumor, sig: '', client: 'other' } as typeof rumor)
  expect(open(recipient, wrap)).toEqual(rumor)
})

test('a pairing code is stretched as the protocol says', async () => {
  const code = 'amount-lecture-vital-orbit-salad-wolf'
  const stretched = scryptSync(code, 'agentbridge pairing v1', 32, { N: 65_536, r: 8, p: 1, maxmem: 2 ** 27 })
  expect(await codeKeys(code)).toEqual(keysFrom(stretched))
})
