// Searching a column as a person types. SQLite folds neither accents nor, beyond ASCII, case.
import { fold } from '../text.ts'
import { normalize } from '../unicode.ts'

const ACCENTED = [...'áàâäãåçéèêëíìîïñóòôöõúùûüýÿ']
const MAX_CHARACTERS = 200

/** A GLOB pattern for whatever holds this text. Each letter lists its spellings. */
export function globFor(text: string): string {
  const characters = [...normalize(text.trim().toLowerCase())].slice(0, MAX_CHARACTERS)
  return `*${characters.map(spellingsOf).join('')}*`
}

function spellingsOf(character: string): string {
  if (!/\p{L}/u.test(character)) return character.replace(/[*?[]/, '[$&]')
  const plain = fold(character)
  const lower = [character, plain, ...ACCENTED.filter((accented) => fold(accented) === plain)].join('')
  return `[${lower}${lower.toUpperCase()}]`
}
