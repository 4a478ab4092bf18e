import { SaxesParser } from 'saxes'
import { blank, branch, type Field, leaf } from './trees.ts'

export function xmlTree(text: string): Field {
  const parser = new SaxesParser({ fragment: true })
  const root = branch('')
  const open: { element: Field; start: number; hasElements?: boolean }[] = [{ element: root, start: 0 }]
  let element = root
  // What is not well formed is read as far as it goes.
  parser.fail = () => parser
  parser.on('opentagstart', ({ name }) => {
    element = branch(name)
  })
  parser.on('attribute', ({ name }) => {
    const end = parser.position - 1
    const isQuoted = text[end] === '"' || text[end] === "'"
    if (isQuoted) element.children.push(leaf(name, text, text.lastIndexOf(text[end] as string, end - 1) + 1, end))
  })
  parser.on('opentag', () => {
    const parent = open.at(-1)
    if (parent) parent.hasElements = true
    parent?.element.children.push(element)
    open.push({ element, start: parser.position })
  })
  parser.on('closetag', ({ isSelfClosing }) => {
    const closed = open.length > 1 ? open.pop() : undefined
    if (!closed || closed.hasElements || isSelfClosing) return
    const inside = text.slice(closed.start, text.lastIndexOf('</', parser.position - 1))
    const value = inside.trim().replace(/^<!\[CDATA\[(.*)\]\]>$/s, '$1')
    const content = { value, start: closed.start + inside.indexOf(value) }
    if (closed.element.children.length === 0) Object.assign(closed.element, content)
    else closed.element.children.push({ ...branch(''), ...content })
  })
  // An ampersand that starts no entity would swallow what follows it. What is commented out is read too.
  parser.write(text.replaceAll('&', '_').replace(/<!--|-->/g, blank)).close()
  return root
}
