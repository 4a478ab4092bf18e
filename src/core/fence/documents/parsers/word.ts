import { applyFormat, Flow, type TextStyle } from './flow.ts'
import { TextBudget } from './lines.ts'
import { isOn, type OfficeFile, partOfType } from './office.ts'

const MAX_ANCESTORS = 20

/** Text may be hidden, struck or made a heading by its style, or by a style that this one is based on. */
function readStyles(file: OfficeFile, path: string | undefined, budget: TextBudget): (id?: string) => TextStyle {
  const styles = new Map<string | undefined, { own: TextStyle; basedOn?: string }>()
  let current: { own: TextStyle; basedOn?: string } = { own: {} }
  file.walk(path, {
    open(name, attributes) {
      const level = name === 'name' ? /^heading ([1-6])$/i.exec(attributes.val ?? '')?.[1] : undefined
      if (name === 'style') {
        current = { own: {} }
        styles.set(budget.spend(`${attributes.styleId}`.padEnd(100)).trimEnd(), current)
      } else if (name === 'basedOn') current.basedOn = attributes.val
      else if (level) current.own.prefix = `${'#'.repeat(Number(level))} `
      else applyFormat(current.own, name, attributes)
    },
  })
  function resolve(id: string | undefined, depth = 0): TextStyle {
    const style = depth < MAX_ANCESTORS ? styles.get(id) : undefined
    return style ? { ...resolve(style.basedOn, depth + 1), ...style.own } : {}
  }
  return resolve
}

/** Headers, the body, the notes that it refers to, and footers. Comments are left out. */
export function wordText(file: OfficeFile): string {
  const budget = new TextBudget()
  const main = file.mainPart('word/document.xml')
  const related = file.relationships(main)
  const styleOf = readStyles(file, partOfType(related, 'styles') ?? 'word/styles.xml', budget)
  const flowOf = (path: string): Flow => new Flow(budget, file.relationships(path), styleOf)
  const body = flowOf(main)
  file.walk(main, body)

  // Word keeps the header of a first or an even page in the file after that option is turned off.
  const pagesInUse = new Set(body.hasTitlePage ? ['default', 'first'] : ['default'])
  file.walk(partOfType(related, 'settings'), {
    open: (name, { val }) => name === 'evenAndOddHeaders' && isOn(val) && pagesInUse.add('even'),
  })
  const marginsInUse = [...body.margins].flatMap(([id, pages]) => (pagesInUse.has(pages) && related.get(id)) || [])

  function margins(type: 'header' | 'footer', label: string): string[] {
    const parts = marginsInUse.filter((part) => part.type === type)
    const texts = parts.map(({ target }) => {
      const flow = flowOf(target)
      file.walk(target, flow)
      return flow.lines.join('\n').trim()
    })
    return [...new Set(texts)].filter(Boolean).map((text) => `[${label}]\n${text}\n`)
  }

  function notes(kind: 'footnote' | 'endnote'): string[] {
    const path = partOfType(related, `${kind}s`) ?? `word/${kind}s.xml`
    const flow = flowOf(path)
    file.walk(path, {
      open(name, attributes, parent) {
        if (name !== kind) return flow.open(name, attributes, parent)
        const note = `${kind} ${attributes.id}`
        return body.notes.delete(note) ? flow.lines.push(`[${note}]`) : 'skip'
      },
      close: (name) => flow.close(name),
      text: (text, parent) => flow.text(text, parent),
    })
    return flow.lines
  }

  const parts = [
    margins('header', 'Page header'),
    body.lines,
    notes('footnote'),
    notes('endnote'),
    margins('footer', 'Page footer'),
  ]
  return parts.flat().join('\n')
}
