import { getDocumentProxy } from 'unpdf'
import { packagePath } from '../../../package.ts'
import { meaningOf } from '../../mask/names.ts'
import { TextBudget } from './lines.ts'

/** What we use of pdf.js's text items and annotations. */
interface PdfItem {
  readonly str: string
  readonly hasEOL: boolean
  readonly width: number
  readonly transform: readonly number[]
}

interface PdfField {
  readonly rect: readonly number[]
  readonly fieldName?: string
  readonly alternativeText?: string
  readonly fieldValue?: string | string[] | null
  readonly hidden?: boolean
  readonly password?: boolean
  /** A comment's text. */
  readonly contentsObj?: { readonly str: string }
}

const BROKEN_WORD = /(?<!\p{L})(\p{L}{1,60})[-\u00ad\u2010]\n(\p{Ll}{1,60})(\S{0,60})[ \n]?/gu

/** A gap wider than the type is high parts two columns, and is kept as several spaces. */
function itemText({ str, hasEOL, width, transform: [size = 10] }: PdfItem): string {
  const isGap = str === ' ' && width > Math.abs(size)
  return (isGap ? '   ' : str) + (hasEOL ? '\n' : '')
}

/** The text that ends nearest to a field on its left. */
function labelOf({ rect: [left = 0, bottom = 0, , top = 0] }: PdfField, items: readonly PdfItem[]): string | undefined {
  const beside = items.filter(
    ({ str, transform: [, , , , x = 0, y = 0] }) => str.trim() && x < left && y >= bottom - 4 && y <= top,
  )
  return beside.sort((one, other) => (one.transform[4] ?? 0) - (other.transform[4] ?? 0)).at(-1)?.str
}

/** A field that was filled in, under its names. If one means a secret it stands alone, so that the mask knows the value. */
function fieldLine(field: PdfField, items: readonly PdfItem[]): string[] {
  const value = [field.fieldValue ?? ''].flat().join(', ').replace(/\s+/g, ' ').trim()
  if (!value || value === 'Off') return []
  const names = [labelOf(field, items), field.alternativeText, field.fieldName].flatMap(
    (name) => name?.replace(/[:_ ]{1,200}$/, '') || [],
  )
  const secret = names.find((name) => meaningOf(name, 'prose'))
  return [`${secret ?? [...new Set(names)].join(' / ')}: ${value}`]
}

/** Joins each word that a line's end breaks. It keeps its hyphen if the document also spells it so within a line. */
function withWholeWords(text: string): string {
  const compounds = new Set(text.toLowerCase().match(/(?<!\p{L})\p{L}{1,60}-\p{L}{1,60}/gu))
  return text.replace(BROKEN_WORD, (_all, start: string, end: string, rest: string) => {
    const hyphen = compounds.has(`${start}-${end}`.toLowerCase()) ? '-' : ''
    return `${start}${hyphen}${end}${rest}\n`
  })
}

export async function pdfText(bytes: Uint8Array, withUnseen: boolean): Promise<string> {
  // Chinese, Japanese and Korean fonts name a table of characters instead of holding one.
  const options = { isEvalSupported: false, cMapUrl: `${packagePath('dist/cmaps')}/`, cMapPacked: true }
  const pdf = await getDocumentProxy(new Uint8Array(bytes), options)
  const budget = new TextBudget()
  const pages: string[] = []
  try {
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number)
      const items = (await page.getTextContent()).items.filter((item) => 'str' in item)
      const fields: PdfField[] = await page.getAnnotations({ intent: withUnseen ? 'any' : 'display' })
      const wanted = fields.filter(({ hidden, password }) => withUnseen || !(hidden || password))
      const filledIn = new Set(wanted.flatMap((field) => fieldLine(field, items)))
      const comments = withUnseen ? fields.map(({ contentsObj }) => contentsObj?.str ?? '') : []
      pages.push(budget.spend([items.map(itemText).join(''), ...filledIn, ...comments].join('\n')))
      page.cleanup()
    }
  } finally {
    await pdf.loadingTask.destroy()
  }
  return withWholeWords(pages.join('\n\n'))
}
