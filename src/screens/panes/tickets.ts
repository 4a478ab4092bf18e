import { ticketsAround } from '../../core/api/dashboard.ts'
import type { TicketHead, TicketSearch, TicketState } from '../../core/api/tickets.ts'
import { fold } from '../../core/text.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { dim } from '../ui/text.ts'
import type { OpenedTicket } from './opened-ticket.ts'
import { FIRST, type Item, LAST, type Pane, type PaneQuery } from './pane.ts'
import { ticketRow } from './ticket-row.ts'

const MARKUP = /^[#>]+ ?|\*\*|`+/gm

/** It may move on between the reading of the list and of its detail, so its keys go by what the detail showed. */
function ticketItem(query: PaneQuery, head: TicketHead, place?: string): Item {
  let opened: OpenedTicket | undefined
  return {
    key: `${head.seq}`,
    place,
    get row() {
      return ticketRow({ ...head, state: opened?.state ?? head.state })
    },
    more: head.reply ? [dim(`  └ ${head.reply.replace(MARKUP, '')}`)] : undefined,
    async detail() {
      const { openTicket } = await import('./opened-ticket.ts')
      opened = await openTicket(query, head.id)
      return opened.lines
    },
    copies: () => opened?.copies ?? [],
    actions: () => opened?.actions ?? [],
    seen: async () => opened?.seen(),
  }
}

function searchFor({ snapshot, filter }: PaneQuery): TicketSearch | undefined {
  const text = fold(filter)
  if (!text) return undefined
  const states = Object.entries(ticketWords().states).filter(([, word]) => fold(word).startsWith(text))
  return {
    text,
    pubkeys: snapshot.contacts.filter(({ name }) => fold(name).includes(text)).map(({ pubkey }) => pubkey),
    states: states.map(([state]) => state as TicketState),
  }
}

export const ticketsPane: Pane = {
  title: () => paneWords().tickets.title,
  empty: () => paneWords().tickets.empty,
  follows: true,
  waiting: ({ activity }) => activity.held,
  async items(query) {
    const { home, around, reach, snapshot } = query
    const seq = around === FIRST ? Number.MAX_SAFE_INTEGER : around === LAST ? 0 : Number(around)
    const search = searchFor(query)
    const heads = await ticketsAround(home, seq, reach, search)
    const total = Math.max(snapshot.activity.total, heads[0]?.seq ?? 0)
    const position = ({ seq }: TicketHead): string => (search ? '↑↓' : `${total - seq + 1}/${total}`)
    // Where all of them were read, the list counts them itself.
    return heads.map((head) => ticketItem(query, head, heads.length < reach ? undefined : position(head)))
  },
}
