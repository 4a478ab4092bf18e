import { type CaseKey, currentText, listVersions, saveCase } from '../../core/api/cases.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { orBack } from '../dialogs/dialogs.ts'
import { editorOf } from '../editor/external.ts'
import { markdown } from '../formats/formats.ts'
import { changeLines, versionLine } from '../panes/changes.ts'
import type { Context } from '../stage.ts'
import { dim } from '../ui/text.ts'
import { mindingSecrets } from './secrets.ts'

export async function readCase({ home, dialogs }: Context, key: CaseKey): Promise<undefined> {
  await dialogs.show({ title: key.name, body: await markdown(await currentText(home, key)), size: 'full' })
}

export async function showVersions({ home, dialogs }: Context, key: CaseKey): Promise<undefined> {
  const all = (await listVersions(home, key)).toReversed()
  const options = all.map((value) => ({ value, label: [{ text: versionLine(value) }, dim(`  ${value.note}`)] }))
  for (let chosen = all[0]; ; ) {
    chosen = await dialogs.choose({ title: key.name }, options, chosen)
    await orBack(dialogs.show({ title: key.name, body: await changeLines(home, key, chosen), size: 'full' }))
  }
}

export async function editCase(context: Context, key: CaseKey): Promise<string> {
  const { home, dialogs } = context
  const words = channelWords().cases
  const page = {
    title: words.editing(key.name),
    draft: `case ${key.channel.id} ${key.name}`,
    initial: await currentText(home, key),
    size: 'full',
    document: true,
    done: words.save,
    external: editorOf(context),
  } as const
  // The edit is merged from the text that its draft began with, so that what others wrote meanwhile stays.
  return dialogs.write(page, async (text, { initial: base }) => {
    if (text === base) return words.unchanged
    const { version, conflicts } = await dialogs.type(
      { title: page.title, body: [words.noteIt(key.channel.name)] },
      (note) => mindingSecrets(context, (choice) => saveCase(home, key, { base, text }, { note, ...choice })),
    )
    return conflicts > 0 ? `${words.saved(version)} ${words.conflicts(conflicts)}` : words.saved(version)
  })
}
