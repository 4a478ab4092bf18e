import type { ScopeNote } from '../../core/doctor/scopes.ts'
import { shellWord } from '../../core/text.ts'
import { catalogue } from '../catalogue.ts'
import { describeRule, unreadableLines } from '../scope-overview.ts'

const words = catalogue(
  {
    idle: (rules: readonly string[]) => `${rules.join(', ')} ${rules.length === 1 ? 'closes' : 'close'} nothing.`,
    checkSpelling: (scope: string) => `Check the spelling, and see what is open with: agentbridge fence ${scope}`,
    broken: (rules: readonly string[]) => `A whole folder is closed by ${rules.join('; ')}.`,
    mend: 'Make that file readable, or remove it.',
    seeAll: (scope: string) => `List them all with: agentbridge fence ${scope} --json`,
  },
  {
    idle: (rules) => `${rules.join(', ')} no ${rules.length === 1 ? 'cierra' : 'cierran'} nada.`,
    checkSpelling: (scope) => `Revisa cómo está escrito, y mira qué queda abierto con: agentbridge fence ${scope}`,
    broken: (rules) => `Una carpeta entera queda cerrada por ${rules.join('; ')}.`,
    mend: 'Haz que ese archivo se pueda leer, o elimínalo.',
    seeAll: (scope) => `Para verlos todos: agentbridge fence ${scope} --json`,
  },
)

export function describeScopeNote(note: ScopeNote): [message: string, hint: string] {
  const { idle, checkSpelling, broken, mend, seeAll } = words()
  const scope = shellWord(note.scope)
  switch (note.about) {
    case 'idle_rules':
      return [`${note.scope}: ${idle(note.rules.map(describeRule))}`, checkSpelling(scope)]
    case 'broken_rules':
      return [`${note.scope}: ${broken(note.rules.map(describeRule))}`, mend]
    case 'unreadable':
      return [`${note.scope}: ${unreadableLines(note).join(' ').replaceAll(' - ', ' ')}`, seeAll(scope)]
  }
}
