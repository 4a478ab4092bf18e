import { type BridgeError, hasCode } from '../../core/errors.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { problemOf } from '../dialogs/dialogs.ts'
import type { Context } from '../stage.ts'

interface SecretDecision {
  readonly allowSecrets?: boolean
  readonly maskSecrets?: boolean
}

/** What looks as if it holds a secret is sent only after the owner has been told: masked, or as it is if they insist. */
export async function mindingSecrets<Result>(
  { dialogs }: Context,
  send: (decision: SecretDecision) => Promise<Result>,
): Promise<Result> {
  try {
    return await send({})
  } catch (error) {
    if (!hasCode(error, 'holds_secret')) throw error
    const words = dialogWords().secret
    const { hits } = (error as BridgeError<'holds_secret'>).details
    const maskable = Boolean(hits?.every((hit) => hit.maskable))
    const key = await dialogs.keys({ title: words.title, body: await problemOf(error) }, [
      maskable && { key: 'm', label: words.mask },
      { key: 'y', label: words.send },
    ])
    return send(key === 'm' ? { maskSecrets: true } : { allowSecrets: true })
  }
}
