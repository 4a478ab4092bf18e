import { inert } from '../../core/text.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { openInPager } from '../editor/external.ts'
import type { Copyable } from '../panes/copyable.ts'
import type { Context } from '../stage.ts'
import { dim } from '../ui/text.ts'

/** Gives a sentence that says how it went. */
export async function copy({ home, offerToClipboard }: Context, typed: string): Promise<string> {
  const words = dialogWords().copy
  // It may be pasted into a terminal.
  const text = inert(typed)
  // Over ssh, this machine's clipboard is not the one in front of the owner.
  const remote = home.env.SSH_CONNECTION || home.env.SSH_TTY
  const { default: clipboard } = await import('clipboardy')
  const copied =
    !remote &&
    (await clipboard.write(text).then(
      () => true,
      () => false,
    ))
  if (!copied) offerToClipboard(text)
  return copied ? words.copied : words.offered
}

export async function copySomething(context: Context, copies: readonly Copyable[]): Promise<string | undefined> {
  const options = copies.map(({ label, text }) => ({ value: text, label: [{ text: label }, dim(`  ${text}`)] }))
  if (!options[0]) return undefined
  const text = options[1]
    ? await context.dialogs.choose({ title: dialogWords().copy.title }, options)
    : options[0].value
  return copy(context, text)
}

export async function page(context: Context, text: AsyncIterable<string>): Promise<undefined> {
  if (!(await openInPager(context, text)))
    await context.dialogs.show({ title: '$PAGER', body: [dialogWords().pagerFailed] })
}
