// Choosing what to share, for guided setup and the dashboard alike.

import { overviewOfScope, type Scope } from '../../core/api/scopes.ts'
import { applyScopePlan, personalFolder, planScopeChange, type ScopeChange, typedPath } from '../../core/api/sharing.ts'
import { overviewLines } from '../../i18n/scope-overview.ts'
import { gainLines, scopeWords, warningLines } from '../../i18n/scopes.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import type { Context } from '../stage.ts'
import { type Body, spaced } from '../ui/paragraphs.ts'
import { bold, dim, warn } from '../ui/text.ts'
import { completePath } from './paths.ts'
import { withPinChoice } from './repository.ts'

/** Every change to a scope goes through here, so none widens it before the owner has seen who gains what. */
export async function changeScope({ home, dialogs }: Context, change: ScopeChange): Promise<Scope> {
  const words = sharingWords()
  const plan = await planScopeChange(home, change)
  const [heading = '', ...gains] = plan.widens ? gainLines(plan) : []
  const body = spaced([heading && bold(heading), ...gains], plan.audits.flatMap(warningLines))
  if (body.length > 0) await dialogs.confirm({ title: plan.widens ? words.widen : words.anyway, body }, words.share)
  await applyScopePlan(home, plan)
  return plan.scope
}

/** How many files are open, what each exclusion closes, and what cannot be read. */
export async function surveyScope({ home, dialogs }: Context, scope: Scope): Promise<Body> {
  const page = { title: scope.name, body: [dim(sharingWords().surveying)] }
  return overviewLines(await dialogs.wait(page, () => overviewOfScope(home, scope)))
}

/** The scope that gets the folder, and whether its other folders go. */
type Destination = Pick<ScopeChange, 'name' | 'replace'>

export function shareFolder(context: Context, destination: Destination): Promise<Scope> {
  const { home, dialogs } = context
  const words = sharingWords()
  const complete = (typed: string) => completePath(typed, home.env, 'folder')
  return dialogs.type({ title: words.whichFolder, body: [words.folderHow], complete }, async (typed) => {
    const change = { ...destination, folders: [typed] }
    // A folder that cannot be shared is refused before anything more is asked about it.
    const { scope } = await planScopeChange(home, change)
    const folder = typedPath(typed, home.env)
    // A new folder may inherit the ref that its scope shares, and Enter must not undo that.
    const pin = scope.pins?.find((each) => each.folder === scope.folders.at(-1))
    return withPinChoice(context, { folder, pin }, (choice) => changeScope(context, { ...change, ...choice }))
  })
}

export function sharePersonalFolder(context: Context, destination: Destination): Promise<Scope> {
  const [first = '', ...rest] = scopeWords().personalNotice(personalFolder(context.home.env))
  const body = [warn(first), ...rest, '', scopeWords().typeConfirm]
  return context.dialogs.type({ title: sharingWords().personalTitle, body, size: 'full' }, (personal) =>
    changeScope(context, { ...destination, personal }),
  )
}

export async function shareSomething(context: Context, name: string, body?: Body): Promise<Scope> {
  const words = sharingWords()
  const share = await context.dialogs.choose({ title: words.what, body }, [
    { value: shareFolder, label: words.oneFolder },
    { value: sharePersonalFolder, label: words.personal },
  ])
  return share(context, { name })
}
