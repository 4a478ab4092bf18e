import type { Home } from '../../src/core/home.ts'

const COUNT = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)'
const WORDS = 'Which timeout applies to card reads when the terminal is offline, and where is the retry policy written?'

/** Answered tickets from the home's first contact. Each question starts with its number, which `{n}` stands for in the answer. */
export function fillTickets({ store }: Home, count: number, text = `${WORDS} {n} `.repeat(6)) {
  const citations = [{ path: 'payments/reader.md', from: 40, to: 62, verified: true }]
  const answer = JSON.stringify({ text, confidence: 'sure', source: 'reader.md', citations })
  return store.transaction((tx) =>
    tx.run(
      `${COUNT} INSERT INTO tickets (id, direction, pubkey, question_id, generation, state, created_at, closed_at, question, answer)
       SELECT lower(hex(randomblob(16))), 'in', (SELECT min(pubkey) FROM contacts), hex(randomblob(8)), 1, 'answered', ?2 - 5000, ?2, i || ': ' || ?3, replace(?4, '{n}', i) FROM n`,
      ...[count, Date.now(), WORDS, answer],
    ),
  )
}

/** Repeats a channel's only message. Each body starts with its number. */
export function fillMessages({ store }: Home, channel: number, count: number) {
  return store.transaction(async (tx) => {
    const columns = await tx.all<{ name: string }>("SELECT name FROM pragma_table_info('messages')")
    const own = { seq: 'i', id: 'lower(hex(randomblob(32)))', body: "i || ': ' || ?3" }
    const values = columns.map(({ name }) => own[name] ?? `m.${name}`)
    await tx.run(
      `${COUNT} INSERT INTO messages SELECT ${values} FROM n, messages m WHERE i > 1 AND channel = ?2 AND seq = 1`,
      count,
      channel,
      WORDS,
    )
    await tx.run('UPDATE channels SET last_seq = ? WHERE id = ?', count, channel)
  })
}
