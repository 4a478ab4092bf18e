// The files that may be sent with a message or a question.
import { hasCode } from '../errors.ts'
import type { AttachLimits, OpenAttachment, ReadAttachment } from '../fence/gate/attaching.ts'
import type { Home } from '../home.ts'
import { surroundings } from './surroundings.ts'

/** The real paths of those folders that `scope add` would accept. An agent may send files only from those. */
export async function projectsAmong(home: Home, folders: readonly (string | undefined)[]): Promise<string[]> {
  const { admit } = await import('../fence/audit.ts')
  const around = await surroundings(home)
  const projects = folders.flatMap((folder) => {
    try {
      return folder ? admit(folder, around) : []
    } catch (error) {
      if (hasCode(error, 'folder_refused')) return []
      throw error
    }
  })
  return [...new Set(projects)]
}

export async function openAttachable(home: Home, path: string, limits: AttachLimits): Promise<OpenAttachment> {
  const { openAttachment } = await import('../fence/gate/attaching.ts')
  return openAttachment(path, await surroundings(home), limits)
}

export async function readAttachable(home: Home, path: string, limits: AttachLimits): Promise<ReadAttachment> {
  const { readAttachment } = await import('../fence/gate/attaching.ts')
  return readAttachment(path, await surroundings(home), limits)
}
