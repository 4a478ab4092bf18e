// The scan for secrets, of every part of a message that is about to leave.
import { type SecretChoice, screenOutgoing } from '../fence/mask/outgoing.ts'
import type { MessageDraft } from './compose.ts'
import type { Staged } from './files/shelf.ts'

/** A posting whose files have been read, and which may leave this machine if it was prepared for that. */
export interface Prepared {
  readonly draft: MessageDraft
  readonly staged?: Staged
  readonly masked: number
}

/** It scans the private copies that will be sent, so a file cannot change in between. */
export async function screen({ draft, staged }: Prepared, choice: SecretChoice): Promise<Prepared> {
  const { body, type, thread, to = [] } = draft
  const labels = { '--type': type, '--thread': thread === true ? undefined : thread, '--to': [to].flat().join('\n') }
  const copies = staged?.files.map(({ givenName, path }) => ({ name: givenName, path })) ?? []
  const { texts, files, masked } = await screenOutgoing({ texts: { message: body }, labels, files: copies }, choice)
  for (const [index, file] of files.entries()) if ('bytes' in file) staged?.rewrite(index, file.bytes)
  return { draft: { ...draft, body: texts.message }, staged, masked: masked.length }
}
