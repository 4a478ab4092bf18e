import { compile, type DomNode, type FormatCallback } from 'html-to-text'
import { decodeText } from '../../../decode.ts'
import { tableRow } from './lines.ts'

const UNSEEN = [
  'script',
  'style',
  'template',
  'svg',
  '[hidden]',
  '[style*="display:none" i]',
  '[style*="display: none" i]',
  // Only at the start of a rule, since `backface-visibility: hidden` hides nothing that faces the reader.
  ...['visibility:hidden', 'visibility: hidden'].flatMap((rule) => [
    `[style^="${rule}" i]`,
    `[style*=";${rule}" i]`,
    `[style*=" ${rule}" i]`,
  ]),
]
const MAX_SPAN = 64

const hasTable = (node: DomNode): boolean => node.name === 'table' || (node.children?.some(hasTable) ?? false)

const heading: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 2 })
  builder.addInline(`${'#'.repeat(Number(element.name?.[1]) || 1)} `)
  walk(element.children, builder)
  builder.closeBlock({ trailingLineBreaks: 2 })
}

/** A row of one cell, or with a table inside it, only lays the page out. */
const row: FormatCallback = (element, walk, builder) => {
  const cells = element.children.filter(({ name }) => name === 'td' || name === 'th')
  builder.openBlock({ leadingLineBreaks: 1 })
  if (cells.length < 2 || cells.some(hasTable)) walk(element.children, builder)
  else {
    const texts: string[] = []
    for (const cell of cells) {
      const span = Math.min(Math.max(Number(cell.attribs.colspan) || 1, 1), MAX_SPAN)
      const keep = (text: string): string => {
        texts.push(text, ...Array(Math.floor(span) - 1).fill(''))
        return ''
      }
      builder.openBlock({ leadingLineBreaks: 0 })
      walk([cell], builder)
      builder.closeBlock({ trailingLineBreaks: 0, blockTransform: keep })
    }
    builder.addInline(tableRow(texts))
  }
  builder.closeBlock({ trailingLineBreaks: 1 })
}

/** A paragraph in a cell must not leave a blank line between two rows, where it would end the table. */
const table: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 2 })
  walk(element.children, builder)
  builder.closeBlock({ trailingLineBreaks: 2, blockTransform: (text) => text.replace(/\|\n+\|/g, '|\n|') })
}

const link: FormatCallback = (element, walk, builder) => {
  const address: string = element.attribs.href ?? ''
  walk(element.children, builder)
  if (/^(?:https?|mailto):/i.test(address) && element.children[0]?.data !== address) builder.addInline(` (${address})`)
}

export const htmlText = compile({
  wordwrap: false,
  baseElements: { selectors: [] },
  limits: { maxInputLength: Number.MAX_SAFE_INTEGER },
  formatters: {
    heading,
    row,
    rows: table,
    link,
    picture: (element, _walk, builder) => builder.addInline(element.attribs.alt ?? ''),
  },
  selectors: [
    ...['title', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, format: 'heading' })),
    ...['td', 'th', 'dt', 'dd', 'caption', 'summary', 'figcaption', 'option'].map((selector) => ({
      selector,
      format: 'block',
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    })),
    ...['s', 'strike'].map((selector) => ({
      selector,
      format: 'inlineSurround',
      options: { prefix: '~~', suffix: '~~ ' },
    })),
    ...[...UNSEEN, 'del'].map((selector) => ({ selector, format: 'skip' })),
    { selector: 'table', format: 'rows' },
    { selector: 'tr', format: 'row' },
    { selector: 'a', format: 'link' },
    { selector: 'img', format: 'picture' },
  ],
})

export const pageText = (bytes: Uint8Array): string => htmlText(decodeText(bytes).text)
