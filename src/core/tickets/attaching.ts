// Reads the files that the asker attaches to a question.

import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { requireText } from '../decode.ts'
import { BridgeError } from '../errors.ts'
import type { SecretChoice } from '../fence/mask/outgoing.ts'
import type { Home } from '../home.ts'
import { readAttachable } from '../scopes/attaching.ts'
import { sendsAsItIs } from '../secret-choice.ts'
import { MAX_ATTACHED_BYTES, MAX_QUESTION_FILES } from './files.ts'
import type { QuestionFile } from './types.ts'

/** A file in UTF-16 is twice as large as the text that travels. */
const MAX_BYTES_ON_DISK = 2 * MAX_ATTACHED_BYTES + 2

export interface AttachingRules extends SecretChoice {
  /** For an agent: the real paths of the folders in one of which each file must lie. */
  readonly projects?: readonly string[]
}

export async function readQuestionFiles(
  home: Home,
  paths: readonly string[],
  rules: AttachingRules = {},
): Promise<QuestionFile[]> {
  const tooLarge = new BridgeError('question_too_large', { files: MAX_QUESTION_FILES, bytes: MAX_ATTACHED_BYTES })
  if (paths.length > MAX_QUESTION_FILES) throw tooLarge
  const files: QuestionFile[] = []
  for (const path of paths) {
    const bytes = await readBytes(home, path, rules).catch((error: BridgeError<'not_attachable'>) => {
      throw error.details?.problem === 'too_large' ? tooLarge : error
    })
    files.push({ name: basename(path), text: requireText(bytes, path) })
  }
  return files
}

async function readBytes(home: Home, path: string, { projects, ...choice }: AttachingRules): Promise<Buffer> {
  if (projects || !sendsAsItIs(choice)) {
    const { bytes, realPath } = await readAttachable(home, path, { maxBytes: MAX_BYTES_ON_DISK, projects })
    const { isClosedCopy } = await import('../channels/files/attachments.ts')
    if (await isClosedCopy(home, realPath)) throw new BridgeError('holds_secret', { kind: 'vault', place: path })
    return bytes
  }
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isFile()) throw new BridgeError('not_attachable', { path, problem: 'not_a_file' })
  if (stats.size > MAX_BYTES_ON_DISK) throw new BridgeError('not_attachable', { path, problem: 'too_large' })
  return readFileSync(path)
}
