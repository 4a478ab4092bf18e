import { ENGLISH, SPANISH, wordsIn } from '../fence/ranking/words.ts'

/** These go to the asker, so they follow the language of the question rather than the owner's. */
const PHRASES = {
  en: {
    found: 'Excerpts from the shared files, found by search with no model:',
    nothing:
      'I found nothing about that in the shared files. This was a search by words, with no model, so other words may find it.',
    skipped: 'Some files could not be searched:',
    problems: {
      encoding: 'its text is not in UTF-8 or UTF-16',
      too_large: 'it is too large',
      damaged: 'it is damaged or locked',
      format: 'its format cannot be read',
      no_text: 'it holds no text, as with a scan',
    },
  },
  es: {
    found: 'Extractos de los archivos compartidos, encontrados con una búsqueda y sin modelo:',
    nothing:
      'No encontré nada sobre eso en los archivos compartidos. Fue una búsqueda por palabras, sin modelo, así que puede que otras palabras lo encuentren.',
    skipped: 'No se pudo buscar en algunos archivos:',
    problems: {
      encoding: 'su texto no está en UTF-8 ni en UTF-16',
      too_large: 'es demasiado grande',
      damaged: 'está dañado o protegido',
      format: 'su formato no se puede leer',
      no_text: 'no contiene texto, como pasa con un escaneo',
    },
  },
}

export function phrasesFor(question: string): (typeof PHRASES)['en'] {
  const lean = wordsIn(question).reduce((sum, word) => sum + Number(SPANISH.has(word)) - Number(ENGLISH.has(word)), 0)
  return question.includes('¿') || lean > 0 || (lean === 0 && /[ñáéíóú]/i.test(question.normalize()))
    ? PHRASES.es
    : PHRASES.en
}
