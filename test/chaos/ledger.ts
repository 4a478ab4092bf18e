// What passed over the wire, read with everyone's keys, and held against what each home believes.

import { listTickets } from '../../src/core/api/tickets.ts'
import { screen, unseal } from '../../src/core/crypto/envelope.ts'
import type { Home } from '../../src/core/home.ts'
import { parseJson } from '../../src/core/text.ts'
import type { Ticket } from '../../src/core/tickets/types.ts'
import { SECOND } from '../../src/core/time.ts'
import { codeFor, LOCKERS, type Pair } from './crowd.ts'
import { type Machine, trueTime } from './machine.ts'

/** For an answer that was already being written to a socket when the revocation was stored. */
const ON_THE_WIRE = 2 * SECOND

interface Sighting {
  readonly from: string
  readonly to: string
  readonly writtenAt: number
  readonly firstSeenAt: number
}

export class Ledger {
  readonly people: Machine[] = []
  /** Each permission that ended: the generation is the revocation's own. */
  readonly revocations: (Pair & { generation: number; at: number })[] = []
  readonly wraps = new Set<string>()
  mined = 0
  /** By type and question, then by rumor. */
  readonly #sightings = new Map<string, Map<string, Sighting>>()

  readonly overhear = (event: { id: string }) => {
    if (this.wraps.has(event.id)) return
    this.wraps.add(event.id)
    for (const { home } of this.people) {
      const wrap = screen(event, home.keys.pubkey)
      if (typeof wrap === 'string') continue
      if (wrap.tags.some(([name]) => name === 'nonce')) this.mined++
      // Whatever its date, since some clocks are wrong.
      const rumor = unseal(home.keys, wrap)
      if (typeof rumor === 'string') continue
      const message = parseJson(rumor.content) as { type: string; questionId?: string } | undefined
      if (!message?.questionId) continue
      const key = `${message.type} ${message.questionId}`
      const rumors = this.#sightings.get(key) ?? new Map()
      const sighting = {
        from: rumor.pubkey,
        to: home.keys.pubkey,
        writtenAt: rumor.created_at * SECOND,
        firstSeenAt: trueTime(),
      }
      this.#sightings.set(key, rumors.set(rumor.id, rumors.get(rumor.id) ?? sighting))
    }
  }

  /** Gives the outgoing tickets, and the ids of those that broke each promise. */
  async audit(pairs: Pair[]) {
    const asked: Ticket[] = []
    const broken = {
      lost: [],
      answeredTwice: [],
      wrongContact: [],
      wrongAnswer: [],
      afterRevocation: [],
      refusedWithoutCause: [],
    }
    for (const pair of pairs) {
      const [asker, answerer] = [pair.asker.home, pair.answerer.home]
      const ticketsOf = async (home: Home, other: Home, way: string) =>
        (await listTickets(home)).filter(({ pubkey, direction }) => pubkey === other.keys.pubkey && direction === way)
      const [theirs, mine] = [await ticketsOf(answerer, asker, 'in'), await ticketsOf(asker, answerer, 'out')]
      const known = new Set([...mine.map(({ id }) => id), ...pair.asker.forgotten])
      asked.push(...mine)
      for (const { id, questionId } of theirs) if (!known.has(questionId)) broken.wrongContact.push(id)
      for (const ticket of mine) {
        const twins = theirs.filter(({ questionId }) => questionId === ticket.id)
        for (const [promise, isBroken] of Object.entries(this.#judge(pair, ticket, twins))) {
          if (isBroken) broken[promise].push(ticket.id)
        }
      }
    }
    return { asked, broken }
  }

  #judge(pair: Pair, { id, state, reason, generation, question, answer }: Ticket, twins: Ticket[]) {
    const [asker, answerer] = [pair.asker.home.keys.pubkey, pair.answerer.home.keys.pubkey]
    const seen = (...types: string[]) =>
      types.flatMap((type) => [...(this.#sightings.get(`${type} ${id}`)?.values() ?? [])])
    const answers = seen('answer')
    const revocation = this.revocations.find(
      (each) => each.asker === pair.asker && each.answerer === pair.answerer && each.generation > generation,
    )
    // A restored home cannot know that it has answered, so each of its lives may answer once.
    const lifeOf = ({ firstSeenAt }: Sighting) => pair.answerer.restoredAt.filter((time) => time < firstSeenAt).length
    const locker = LOCKERS.find((each) => question.includes(each)) as string
    return {
      lost: state !== 'answered' && state !== 'rejected',
      answeredTwice: answers.length > new Set(answers.map(lifeOf)).size || twins.length > 1,
      wrongContact:
        seen('question').some(({ from, to }) => from !== asker || to !== answerer) ||
        seen('receipt', 'answer', 'rejected').some(({ from, to }) => from !== answerer || to !== asker),
      wrongAnswer: state === 'answered' && (answers.length === 0 || !answer?.text.includes(codeFor(pair, locker))),
      afterRevocation:
        revocation &&
        answers.some(
          ({ writtenAt, firstSeenAt }) =>
            (writtenAt > revocation.at && writtenAt <= firstSeenAt) || firstSeenAt > revocation.at + ON_THE_WIRE,
        ),
      refusedWithoutCause: state === 'rejected' && !(revocation && reason === 'stale_generation'),
    }
  }
}
