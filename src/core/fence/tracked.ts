import { hasCode } from '../errors.ts'
import { foldersAbove } from './gate/disk.ts'
import { repositoryTopOf } from './gate/git-files.ts'
import { allFieldsFrom, openRepository } from './history/git.ts'
import { realPathOf } from './history/tip.ts'
import type { Surroundings } from './types.ts'

/** The files that git tracks around a folder, and the folders that hold them. Git lists those even if a rule matches. */
export async function trackedAround(folder: string, surroundings: Surroundings): Promise<string[]> {
  try {
    const repository = openRepository(repositoryTopOf(folder) ?? folder, surroundings)
    const paths = await allFieldsFrom(repository, ['ls-files', '-z'])
    const files = paths.flatMap((path) => realPathOf(repository, [folder], path) ?? [])
    return [...new Set(files.flatMap((file) => [file, ...foldersAbove(file)]))]
  } catch (error) {
    if (hasCode(error, 'repository_unreadable', 'history_unreadable')) return []
    throw error
  }
}
