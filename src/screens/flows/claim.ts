import { onlyAsks } from '../../core/api/home.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import type { Context } from '../stage.ts'

/** Makes this the home that answers, receives and decides, after a yes. */
export async function claimIdentity({ home, dialogs }: Context): Promise<string> {
  const words = sharingWords()
  await dialogs.confirm({ title: words.answerHere, body: [words.oneMachine] }, words.answerHereYes)
  await (await import('../../core/api/keys.ts')).claimKey(home)
  return words.claimed
}

export async function claimHere(context: Context): Promise<void> {
  if (await onlyAsks(context.home)) await claimIdentity(context)
}
