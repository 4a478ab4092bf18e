import { type CaseKey, countConflicts, currentText, listVersions } from '../../core/api/cases.ts'
import type { Home } from '../../core/api/home.ts'
import { oneLine } from '../../core/text.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import type { Snapshot } from '../dashboard/snapshot.ts'
import { markdown } from '../formats/formats.ts'
import { type Body, paragraphs, spaced } from '../ui/paragraphs.ts'
import { bad, bold, dim } from '../ui/text.ts'
import { changeLines } from './changes.ts'
import type { Item, PaneQuery } from './pane.ts'

async function caseLines(home: Home, key: CaseKey): Promise<Body> {
  const words = channelWords().cases
  const [versions, text] = await Promise.all([listVersions(home, key), currentText(home, key)])
  const conflicts = countConflicts(text)
  // The first version's changes are the whole text, which follows anyway.
  const last = versions.slice(1).at(-1)
  const change = last ? await changeLines(home, key, last) : []
  // A long change would push the text out of view.
  const changeFirst = paragraphs(change).flatMap(({ text }) => text.split('\n')).length <= 12
  return spaced(
    [
      bold(oneLine(words.heading(key.name, key.channel.name, versions.length))),
      conflicts > 0 && bad(`! ${words.conflicts(conflicts)}`),
    ],
    changeFirst ? change : [],
    [bold(words.now), ...(await markdown(text))],
    changeFirst ? [] : change,
  )
}

/** Merging a long case takes a while, so the last one that was looked at is kept until it changes. */
let kept: { readonly key: string; readonly lines: Promise<Body> } | undefined

export function caseItems({ home }: PaneQuery, channel: Snapshot['channels'][number]): Item[] {
  const keys = keyWords().labels
  return channel.cases.map(({ name, versions }) => {
    const key = { channel, name }
    return {
      key: `${channel.id} ${name}`,
      title: name,
      row: [{ text: ` └ ${name}`, max: 16 }, dim(channelWords().cases.row(versions))],
      detail() {
        const now = [home.dir, channel.id, name, versions].join()
        if (kept?.key !== now) kept = { key: now, lines: caseLines(home, key) }
        return kept.lines
      },
      copies: async () => [{ label: name, text: await currentText(home, key) }],
      actions: () => [
        channel.state === 'open' && {
          key: 'e',
          label: keys.edit,
          run: (context, flows) => flows.editCase(context, key),
        },
        { key: 't', label: keys.text, run: (context, flows) => flows.readCase(context, key) },
        { key: 'v', label: keys.versions, run: (context, flows) => flows.showVersions(context, key) },
      ],
    }
  })
}
