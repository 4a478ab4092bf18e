import { ENGLISH, SPANISH, wordsIn } from '../fence/ranking/words.ts'
import { normalize } from '../unicode.ts'

/** These go to the asker, so they follow the language of the question rather than the owner's. */
const PHRASES = {
  en: {
    found: 'Excerpts from the shared files, found by search with no model:',
    nearest: 'I found no passage that clearly answers that. These come closest, by a search with no model:',
    nothing:
      'I found nothing about that in the shared files. This was a search by words, with no model, so other words may find it.',
    skipped: 'Some files could not be searched:',
    problems: {
      encoding: 'its text is not in UTF-8 or UTF-16',
      stray_lines: 'some of its lines are not in UTF-8 or UTF-16',
      too_large: 'it is too large',
      damaged: 'it is damaged or locked',
      format: 'its format cannot be read',
      no_text: 'it holds no text, as with a scan',
    },
  },
  es: {
    found: 'Extractos de los archivos compartidos, encontrados con una búsqueda y sin modelo:',
    nearest:
      'No encontré ningún pasaje que responda con claridad. Estos son los más cercanos, según una búsqueda sin modelo:',
    nothing:
      'No encontré nada sobre eso en los archivos compartidos. Fue una búsqueda por palabras, sin modelo, así que puede que otras palabras lo encuentren.',
    skipped: 'No se pudo buscar en algunos archivos:',
    problems: {
      encoding: 'su texto no está en UTF-8 ni en UTF-16',
      stray_lines: 'algunas de sus líneas no están en UTF-8 ni en UTF-16',
      too_large: 'es demasiado grande',
      damaged: 'está dañado o protegido',
      format: 'su formato no se puede leer',
      no_text: 'no contiene texto, como pasa con un escaneo',
    },
  },
}

export type Phrases = (typeof PHRASES)['en']

/** Words for the shared files as a whole, and words that ask what they are. */
const THE_WHOLE =
  /^(repo|repository|repositorio|project|proyecto|codebase|code|base|codigo|folder|carpeta|package|paquete|library|biblioteca|libreria|app|application|tool|software)$/
const ASKING =
  /^(overview|summary|summari[sz]e|describe|explain|purpose|give|whole|short|brief|briefly|high|level|main|goal|point|trata|va|sirve|resumen|resume|explica|dame)$/

/** Such as "What is this repo about?", in which no word says what to search for. */
export function asksForOverview(question: string): boolean {
  const words = wordsIn(question)
  const telling = words.filter((word) => !ENGLISH.has(word) && !SPANISH.has(word))
  const isAboutWhole =
    telling.some((word) => THE_WHOLE.test(word)) ||
    /\b(this (all )?about|trata esto|(what is|what's) this\W*$|es esto\W*$)/i.test(question)
  const asksElse = words.some((word) => /^(how|who|when|where|why|which|como|quien|cuando|donde)$/.test(word))
  return isAboutWhole && !asksElse && telling.every((word) => THE_WHOLE.test(word) || ASKING.test(word))
}

export function phrasesFor(question: string): Phrases {
  const lean = wordsIn(question).reduce((sum, word) => sum + Number(SPANISH.has(word)) - Number(ENGLISH.has(word)), 0)
  return question.includes('¿') || lean > 0 || (lean === 0 && /[ñáéíóú]/i.test(normalize(question)))
    ? PHRASES.es
    : PHRASES.en
}
