import { ask, getTicket } from '../../src/core/api/tickets.ts'
import type { Home } from '../../src/core/home.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { folder } from '../support/files.ts'
import { introduce, person, settle } from '../support/people.ts'

export async function share(home: Home, name = 'default', files: Record<string, string> = {}) {
  const scope = { name, folders: [folder(files)], personal: false, exclude: [] }
  await home.store.transaction((tx) => saveScope(tx, scope))
  return scope
}

/** Mobile may ask backend. Messages are carried by hand. */
export async function pair(terms = {}, ...relays: string[]) {
  const [asker, owner] = await Promise.all([person('mobile', ...relays), person('backend', ...relays)])
  await introduce(asker, owner, terms)
  return {
    asker,
    owner,
    async send(question = 'Why?', options = {}) {
      const { id } = await ask(asker, 'backend', question, options)
      await settle(asker, owner)
      return id
    },
    /** The asker's ticket, once all has arrived. */
    async seen(id: string) {
      await settle(asker, owner)
      return getTicket(asker, id)
    },
    /** Runs one of the responder's steps on the owner's ticket. */
    step: (id: string, action, ...rest) =>
      owner.store.transaction(async (tx) => action(tx, owner, await getTicket({ store: tx } as never, id), ...rest)),
  }
}

export const typesOf = (rumors) => rumors.map(({ content }) => JSON.parse(content).type)
