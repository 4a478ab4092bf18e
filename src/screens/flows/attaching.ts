import { typedPath } from '../../core/api/sharing.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import type { EditorPage } from '../dialogs/dialogs.ts'
import type { TextDraft } from '../editor/draft.ts'
import type { Context } from '../stage.ts'
import { completePath } from './paths.ts'

/** The editor's key for attaching a file. `check` throws unless those files could be sent. */
export function attaching({ home, dialogs }: Context, check: (paths: string[]) => unknown): EditorPage['keys'] {
  const words = dialogWords().attach
  const complete = (typed: string) => completePath(typed, home.env, 'any')

  async function run(draft: TextDraft): Promise<void> {
    const removals = draft.attached.map((path) => ({ value: path, label: words.remove(path) }))
    const removed =
      removals.length > 0 &&
      (await dialogs.choose({ title: words.title }, [{ value: '', label: words.another }, ...removals]))
    draft.attached = removed
      ? draft.attached.filter((path) => path !== removed)
      : await dialogs.type({ title: words.title, body: [words.how], complete }, async (typed) => {
          const paths = [...new Set([...draft.attached, typedPath(typed, home.env)])]
          await check(paths)
          return paths
        })
  }
  return [{ key: 'ctrl+o', label: words.key, run }]
}
