// A message's text, on its way in from a file and on its way out to an agent.

import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { requireText } from '../decode.ts'
import { replaceFile } from '../files.ts'
import { clip } from '../text.ts'
import { normalize } from '../unicode.ts'
import { bodyFileOf } from './files/shelf.ts'
import { type Message, type MessageView, viewMessage } from './messages.ts'

export const MAX_BODY = 4000

/** The same text, whether the bytes came from a file or from stdin: no byte order mark, and plain line ends. */
export function bodyFromBytes(bytes: Uint8Array, path: string): string {
  return normalize(requireText(bytes, path).replace(/\r\n?/g, '\n'))
}

export interface CutMessage extends MessageView {
  /** Holds the whole body, if `body` is only its start. */
  readonly bodyFile?: string
}

/** A long text fills an agent's context, so it gets the start, and a file with the whole. A limit of 0 cuts nothing. */
export function cutBody(dir: string, message: Message, max: number): CutMessage {
  const view = viewMessage(message)
  if (max === 0 || message.body.length <= max) return view
  const bodyFile = bodyFileOf(dir, message.id)
  if (!existsSync(bodyFile)) {
    mkdirSync(dirname(bodyFile), { recursive: true, mode: 0o700 })
    replaceFile(bodyFile, message.body)
  }
  return { ...view, body: clip(message.body, max), bodyFile }
}
