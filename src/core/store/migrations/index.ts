import { delivery } from './001-delivery.ts'
import { tickets } from './002-tickets.ts'
import { channels } from './003-channels.ts'
import { cases } from './004-cases.ts'
import { courier } from './006-courier.ts'
import { scopes } from './007-scopes.ts'
import { contacts } from './008-contacts.ts'
import { messages } from './009-messages.ts'
import { together } from './010-together.ts'
import { responder } from './011-responder.ts'
import { teams } from './012-teams.ts'
import { restores } from './013-restores.ts'

/** In order. A released migration never changes: add another. Times are milliseconds since the epoch. */
export const migrations: readonly string[] = [
  delivery,
  tickets,
  channels,
  cases,
  courier,
  scopes,
  contacts,
  messages,
  together,
  responder,
  teams,
  restores,
]
