import { catalogue } from './catalogue.ts'

/** Why a file gives no text. Each completes "… cannot be read: ". */
export const unreadableWords = catalogue(
  {
    folder: 'it is a folder',
    binary: 'it is neither text nor a document',
    encoding: 'its text is not in UTF-8, or in UTF-16 with a byte order mark',
    format: 'its format is not PDF, .docx, .xlsx or .pptx',
    too_large: 'it is too large (8 MB of text, or 32 MB for PDF and Office files)',
    damaged: 'it is damaged, protected by a password or too complex',
    no_text: 'it holds no text, as with a scan',
  },
  {
    folder: 'es una carpeta',
    binary: 'no es texto ni un documento',
    encoding: 'su texto no está en UTF-8, ni en UTF-16 con marca de orden de bytes',
    format: 'su formato no es PDF, .docx, .xlsx ni .pptx',
    too_large: 'es demasiado grande (8 MB de texto, o 32 MB para PDF y Office)',
    damaged: 'está dañado, protegido con contraseña o es demasiado complejo',
    no_text: 'no contiene texto, como pasa con un escaneo',
  },
)

/** What the file's owner can do about it. */
export const unreadableHints = catalogue(
  {
    folder: 'List it instead.',
    binary: 'Save what it says as UTF-8 text.',
    encoding: 'Save it as UTF-8.',
    format: 'Save it in one of those formats, or as text.',
    too_large: 'Split it into smaller files.',
    damaged: 'Save it again with no password, or as text.',
    no_text: 'Run it through text recognition (OCR).',
  },
  {
    folder: 'Pide su listado.',
    binary: 'Guarda lo que dice como texto UTF-8.',
    encoding: 'Guárdalo como UTF-8.',
    format: 'Guárdalo en uno de esos formatos, o como texto.',
    too_large: 'Divídelo en archivos más pequeños.',
    damaged: 'Guárdalo de nuevo sin contraseña, o como texto.',
    no_text: 'Pásalo por un reconocimiento de texto (OCR).',
  },
)

/** The reason and the remedy, for the file's owner. */
export function describeUnreadable(problem: keyof ReturnType<typeof unreadableWords>): string {
  return `${unreadableWords()[problem]}. ${unreadableHints()[problem]}`
}
