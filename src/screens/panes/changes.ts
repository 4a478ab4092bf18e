// One version of a case.
import { type CaseKey, changesOf, type VersionView } from '../../core/api/cases.ts'
import type { Home } from '../../core/api/home.ts'
import { oneLine } from '../../core/text.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { code } from '../formats/formats.ts'
import { type Body, quoted, spaced } from '../ui/paragraphs.ts'
import { dateAndTime } from '../ui/time.ts'

export const versionLine = ({ version, from, ts }: VersionView): string =>
  oneLine(`v${version} · ${from} · ${dateAndTime(new Date(ts).getTime())}`)

export async function changeLines(home: Home, key: CaseKey, version: VersionView): Promise<Body> {
  const { id, note, ask, to } = version
  const remarks = [
    versionLine(version),
    note && quoted(note),
    ...(ask ? [channelWords().cases.asks(to), quoted(ask)] : []),
  ]
  return spaced(
    remarks.filter((line) => line !== ''),
    await code(await changesOf(home, key, id), 'diff'),
  )
}
