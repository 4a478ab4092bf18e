// For a folder in a git repository: which files are shared, and whether their past is.
import type { Pin } from '../../core/api/scopes.ts'
import { describeRepository, type PinChoice } from '../../core/api/sharing.ts'
import { shortRef } from '../../core/text.ts'
import { dayOf, scopeWords } from '../../i18n/scopes.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import type { Context } from '../stage.ts'
import { warn } from '../ui/text.ts'

/** Asks, starting from `pin`, and hands the choice to `apply`. Outside a repository it asks nothing. */
export async function withPinChoice<Result>(
  { home, dialogs }: Context,
  { folder, pin }: { readonly folder: string; readonly pin?: Pin },
  apply: (choice: PinChoice) => Promise<Result>,
): Promise<Result> {
  const repository = await describeRepository(home, folder)
  if (!repository?.refs.length) return apply({})
  const words = sharingWords()
  const refs = new Set([...(repository.branch ? [repository.branch] : []), ...repository.refs].map(shortRef))
  const ref = await dialogs.choose<string | false>(
    { title: words.whichFiles, body: [words.whichFilesWhy] },
    [{ value: false, label: words.workingTree }, ...[...refs].map((value) => ({ value, label: words.onlyRef(value) }))],
    pin?.files === 'ref' && shortRef(pin.ref),
  )
  const page = { title: words.history, body: [words.historyWhy, '', warn(scopeWords().historyNotice)] }
  const extents = (['none', 'all', 'since'] as const).map((value) => ({ value, label: words.extents[value] }))
  const extent = await dialogs.choose(page, extents, !pin?.history ? 'none' : pin.since ? 'since' : 'all')
  if (extent !== 'since') return apply({ ref, history: extent === 'all' })
  return dialogs.type({ title: words.history, body: [words.sinceHow], initial: dayOf(pin?.since) }, (historySince) =>
    apply({ ref, historySince }),
  )
}
