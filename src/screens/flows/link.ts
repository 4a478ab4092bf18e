import { shortKey, whoami } from '../../core/api/contacts.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { orBack } from '../dialogs/dialogs.ts'
import type { Context } from '../stage.ts'
import { allRows, type Paragraph } from '../ui/paragraphs.ts'
import { accent, dim, good } from '../ui/text.ts'
import { copy } from './copying.ts'

/** What the bars and the frame take of the screen. */
const OVERHEAD = 4

/** `onward` labels Enter, where it leads somewhere. */
export async function showLink(context: Context, onward = ''): Promise<undefined> {
  const { home, dialogs, size } = context
  const words = dialogWords().link
  const { renderUnicodeCompact } = await import('uqr')
  const { link } = await whoami(home)
  // Capitals make a smaller code, and a link is read in any case.
  const code = renderUnicodeCompact(link.toUpperCase()).split('\n')
  const copied = good(`✓ ${await copy(context, link)}`)
  const [width, height] = [(code[0]?.length ?? 0) + 4, code.length + OVERHEAD]
  const picture: Paragraph[] = code.map((text) => ({ text, tone: 'picture' }))
  const page = { title: words.title, size: 'open' } as const
  const text = [words.about, '', accent(link), '', copied, words.myId(shortKey(home.keys.pubkey)), '']
  for (;;) {
    const { columns, rows } = size.value
    const fits = columns >= width && rows >= height
    const together = fits && rows >= height + allRows(text, Math.min(columns, 80) - 4).length
    const body = [...text, ...(together ? picture : [!fits && dim(words.tooSmall(width, height))])]
    const keys = [{ key: 'enter', label: onward }, ...(together ? [] : [{ key: 'c', label: words.code }])]
    if ((await dialogs.keys({ ...page, body }, keys)) === 'enter') return
    // Asked again, since the window may have been made larger meanwhile.
    if (size.value.columns >= width && size.value.rows >= height) await orBack(dialogs.show({ ...page, body: picture }))
  }
}
