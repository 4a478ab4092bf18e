import { keyWords } from '../../i18n/screens/keys.ts'
import { helpLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'

export async function showHelp({ dialogs }: Context): Promise<undefined> {
  await dialogs.keys({ title: keyWords().title, body: helpLines(), size: 'full' }, [
    { key: 'enter', label: '' },
    { key: '?', label: '' },
  ])
}
