// Words and their stems, each with a pattern that means the same to JavaScript and to ripgrep.
import { fold } from '../../text.ts'
import { normalize } from '../../unicode.ts'
import type { Needle } from '../search/types.ts'
import { SYNONYMS } from './synonyms.ts'

export interface Term extends Needle {
  /** Folded: a word's stem, or a phrase or identifier as it was typed. */
  readonly text: string
  readonly weight: number
  /** It is the entire query. */
  readonly whole?: boolean
  /** An error code or an identifier, which counts only when it is found to the letter. */
  readonly exact?: boolean
  /** It is surely from source or from an error, where PostgreSQL and GitHub are only spelt like that. */
  readonly isCode?: boolean
}

const set = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/))

export const ENGLISH = set(`
  a about after again all also am an and any anyone anything are as at be because been before being but by can cannot
  could d did didn do does doesn doing don each for from get gets getting got had has have having he her here hi him his
  how i if in into is isn it its just know let like ll m me might more much must my need needs no not of on one or our out
  please re s she should so some someone something t tell than thanks that the their them then there these they this
  those to too up us use used uses using ve very want was way we were what when where whether which while who whose why
  will with without won would you your actually already always another between come currently even ever everything exactly
  happen happens kind longer make many maybe never now other own people possible properly really say see several still
  such supposed sure thing things think try trying wondering
`)
export const SPANISH = set(`
  a al algo alguien algun alguna como con cual cuales cuando cuanta cuantas cuanto cuantos de debe debo del desde donde el
  ella ellos en entre es esa ese eso esta estan estas este esto estos favor fue gracias ha hace hacer hago han hasta hay
  hola la las le les lo los mas me mi mis muy necesito no nos nuestra nuestro o para pero podemos por porque puede puedes
  puedo que quien quienes quiero se ser si sin sobre son su sus te tenemos tengo tiene tienen tu tus un una unas uno unos
  usa usamos usar y ya yo
`)

/** Words that frame a question. They may well be in its answer, but their absence says little. */
export const FRAMING = set(`
  allowed applies apply called give go goes last lasts long mean means often regarding take takes work works
  aplica aplican dura duran funciona funcionan llama pasa significa suele tarda tardan tiempo
`)

const PLURAL = /(?<=..[^s])s$/
const ENDING =
  /(?:enc(?:y|e|ie|ia)|ent|abl[ey]|acione?|amiento|amente|ation|[aei]mo|ando|iendo|[ai]d[ao]|ment|ion|ing|ie[dr]?|ed|ly|[aei]r|(?<=[st])or|[aeoy])$/
/** What may be left once an ending is gone: `rendering` must come to the same as `render`. */
const INNER_ENDING = /(?:ment|ent|ion|er|(?<=[st])or)$/
/** Where the forms of a word part: verify and verification, define and definition, tokenise and tokenizer. */
const FORK = /(?<=..if)ication$|(?<=.{5})ition$|(?<=.{4}i)[sz](?:e[dr]?|ing|ation)$/
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u

function without(ending: RegExp, word: string): string {
  const keep = word.length > 5 && !/^.?.?[aeiou].?.?ing$/.test(word) ? 4 : 3
  return word.slice(0, keep) + word.slice(keep).replace(ending, '')
}

/** A light stemmer for English and Spanish at once. It only ever cuts, so a stem can be searched for as it is. */
export function stem(word: string): string {
  const singular = word.replace(PLURAL, '')
  if (FORK.test(singular)) return singular.replace(FORK, '')
  const root = without(ENDING, singular).replace(/(?<=.{4})(?<!form)at$/, '')
  return without(INNER_ENDING, root).replace(/(?<=..)([bdgmnprt])\1$/, '$1')
}

/** Folded, with camelCase taken apart. Scripts written without spaces go in overlapping pairs. */
export function wordsIn(text: string): string[] {
  const words =
    normalize(text)
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []
  return words.flatMap((word) => {
    const letters = [...word]
    return UNSPACED.test(word) && letters.length > 2
      ? letters.slice(1).map((letter, index) => letters[index] + letter)
      : plain(word)
  })
}

/** Only Latin letters lose their accents and their full width: in other scripts the marks are what tells words apart. */
export function plain(text: string): string {
  return normalize(text)
    .toLowerCase()
    .replace(/[À-ɏ０-９ａ-ｚ]/g, fold)
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/** How far a full-width letter or digit lies from its ASCII twin. */
const FULL_WIDTH = 0xfee0
const ACCENTED = new Map<string, string>()
for (let code = 0xe0; code <= 0x21b; code++) {
  const letter = String.fromCharCode(code)
  const base = fold(letter)
  if (/^[a-z]$/.test(base) && letter === letter.toLowerCase()) ACCENTED.set(base, (ACCENTED.get(base) ?? '') + letter)
}

export function termFor(text: string, literal: boolean): Term {
  const letters = [...text].map((letter) => {
    const accented = ACCENTED.get(letter)
    if (!/[a-z\d]/.test(letter)) return letter === ' ' ? '[ \t]+' : escapeRegex(letter)
    const wide = String.fromCharCode(letter.charCodeAt(0) + FULL_WIDTH)
    return accented ? `[${letter}${wide}${accented}][\u0300-\u036f]?` : `[${letter}${wide}]`
  })
  const source = letters.join('')
  return { text, literal, weight: 1, source, pattern: new RegExp(source, 'gi') }
}

const SYNONYM_STEMS = SYNONYMS.map((group) => group.map(stem))

/** For each term, its synonyms that are not in the query themselves. */
export function synonymsOf(terms: readonly Term[]): Term[][] {
  return terms.map(({ text }) =>
    [...new Set(SYNONYM_STEMS.filter((group) => group.includes(text)).flat())]
      .filter((other) => !terms.some((each) => each.text === other))
      .map((other) => termFor(other, false)),
  )
}
