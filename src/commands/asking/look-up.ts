import { type Contact, findContact } from '../../core/api/contacts.ts'
import { hasCode } from '../../core/errors.ts'
import type { Cli } from '../cli.ts'
import { catchUp } from '../network.ts'

/** In a team, an unknown name may be in a roster that is waiting on a relay, so it catches up and looks again. */
export async function lookUpContact(cli: Cli, name: string): Promise<Contact> {
  const home = await cli.home()
  try {
    return await findContact(home, name)
  } catch (error) {
    if (!hasCode(error, 'unknown_contact')) throw error
    const { listTeams } = await import('../../core/api/teams.ts')
    if ((await listTeams(home)).length === 0) throw error
    return findContact(await catchUp(cli), name)
  }
}
