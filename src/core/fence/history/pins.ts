// From the name of a pinned ref to its files as they are now.
import { BridgeError } from '../../errors.ts'
import { shortRef } from '../../text.ts'
import type { Pin, Surroundings } from '../types.ts'
import { openRepository, type RepositoryProblem } from './git.ts'
import { commitBehind } from './objects.ts'
import { readRefs } from './refs.ts'
import { type Tip, tipAt } from './tip.ts'

/** Throws `repository_unreadable`, which is for the owner's eyes only. */
export async function tipOf({ folder, repository: top, ref, files }: Pin, surroundings: Surroundings): Promise<Tip> {
  const fail = (problem: RepositoryProblem): never => {
    throw new BridgeError('repository_unreadable', { folder, problem, ref: shortRef(ref) })
  }
  const repository = openRepository(top, surroundings)
  const refs = await readRefs(repository, ref).catch(() => fail('damaged'))
  const commit = (await commitBehind(repository, refs.get(ref) ?? fail('no_ref'))) ?? fail('damaged')
  const tip = await tipAt(repository, commit, folder).catch(() => fail('damaged'))
  return files === 'ref' && !tip.look(folder) ? fail('not_in_ref') : tip
}
