// What both a detail and a dialog say.

import type { Approval } from '../../core/api/approvals.ts'
import type { Invitation } from '../../core/api/channels.ts'
import type { Scope } from '../../core/api/scopes.ts'
import { oneLine } from '../../core/text.ts'
import { pinLines } from '../../i18n/scopes.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import type { PaneName } from '../dashboard/layout.ts'
import { type Body, indented, quoted, spaced } from '../ui/paragraphs.ts'
import { accent, bold, dim } from '../ui/text.ts'
import { dateAndTime } from '../ui/time.ts'

export function scopeLines({ name, folders, exclude, personal, pins }: Scope): Body {
  const words = sharingWords()
  return [
    dim(words.scope(name)),
    ...folders.map((folder) => indented(oneLine(folder), 'accent')),
    ...pinLines({ pins }).map((line) => indented(line)),
    personal && indented(words.wholePersonal, 'warn'),
    exclude.length > 0 && indented(words.except(exclude), 'dim'),
  ]
}

export function approvalLines({ title, details, about, cause, folder, createdAt }: Approval): Body {
  const words = paneWords().requests
  return [
    quoted(details ? `${title}\n\n${details}` : title),
    dim(`${folder} · ${dateAndTime(createdAt)}`),
    ...(cause ? ['', words.behindIt(cause.from, cause.channel, cause.origin === 'peer'), quoted(cause.body)] : []),
    ...(about ? ['', words.about, quoted(about)] : []),
  ]
}

export function invitationLines({ name, from, members }: Invitation): Body {
  const words = channelWords().invitation
  return [words.invites(from, name), '', words.consequence(members.map((member) => member.name))]
}

/** With `first`, that pane's keys come first. */
export function helpLines(first?: PaneName): Body {
  const { sections } = keyWords()
  const names = Object.keys(sections) as (keyof typeof sections)[]
  const ordered = [...names.filter((name) => name === first), ...names.filter((name) => name !== first)]
  const blocks = ordered.map((name) => {
    const [heading, ...keys] = sections[name]
    return [bold(heading), ...keys.map(([key, what]) => ({ lead: accent(`  ${key.padEnd(16)}`), text: what }))]
  })
  return spaced(...blocks)
}
