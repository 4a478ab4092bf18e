// What a scope's rules and files do that its owner may not expect.

import type { RuleOrigin } from '../fence/gate/rules.ts'
import { tipOf } from '../fence/history/pins.ts'
import { overviewOf, type UnreadableFile } from '../fence/overview.ts'
import type { Home } from '../home.ts'
import { listScopes } from '../scopes/scopes.ts'
import { surroundings } from '../scopes/surroundings.ts'

export type ScopeNote = { readonly scope: string } & (
  | { readonly about: 'idle_rules'; readonly rules: readonly RuleOrigin[] }
  | { readonly about: 'broken_rules'; readonly rules: readonly RuleOrigin[] }
  | { readonly about: 'unreadable'; readonly unreadable: readonly UnreadableFile[]; readonly untried: number }
)

type ScopeFinding = { readonly check: 'scope'; readonly ok: boolean } & (
  | { readonly code: 'scope_note'; readonly note: ScopeNote }
  | { readonly code: 'error'; readonly error: unknown }
)

export async function checkScopeContents(home: Home): Promise<ScopeFinding[]> {
  const around = await surroundings(home)
  const notes: ScopeNote[] = []
  const failures: ScopeFinding[] = []
  for (const each of await listScopes(home.store)) {
    const scope = each.name
    for (const pin of each.pins ?? [])
      await tipOf(pin, around).catch((error) => failures.push({ check: 'scope', ok: false, code: 'error', error }))
    const { rules, alsoClosed, unreadable, untried } = await overviewOf(each, around)
    const idle = rules.filter((tally) => tally.idle).map(({ rule }) => rule)
    const broken = alsoClosed.flatMap(({ rule }) => (rule?.text === '' ? rule : []))
    if (idle.length > 0) notes.push({ scope, about: 'idle_rules', rules: idle })
    if (broken.length > 0) notes.push({ scope, about: 'broken_rules', rules: broken })
    if (unreadable.length > 0) notes.push({ scope, about: 'unreadable', unreadable, untried })
  }
  // A rule may be there for a file that comes later, and a picture is no fault.
  const isFine = (note: ScopeNote): boolean => note.about !== 'broken_rules'
  return [
    ...failures,
    ...notes.map((note): ScopeFinding => ({ check: 'scope', ok: isFine(note), code: 'scope_note', note })),
  ]
}
