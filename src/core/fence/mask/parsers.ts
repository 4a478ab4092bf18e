// Finds the JSON, YAML and XML in a text, whole or pasted into something else, and parses each into a tree of fields.
import type * as Yaml from 'yaml'
import { type Dialect, NAME_HINT } from './names.ts'
import { tableSpans } from './tables.ts'
import { type Field, treeSpans } from './trees.ts'
import { isCode, type Span } from './values.ts'

const HINTED = new RegExp(NAME_HINT, 'i')
/** The YAML parser needs about a hundred times the memory of its input, so a long text is cut between top-level entries. */
const YAML_PIECE = 100_000
const MAX_YAML = 1_000_000
const MAX_DEPTH = 200

const branch = (name: string, children: Field[] = []): Field => ({ name, start: 0, children })
const leaf = (name: string, text: string, start: number, end: number): Field => ({
  name,
  value: text.slice(start, end),
  start,
  children: [],
})
const blank = (part: string): string => ' '.repeat(part.length)

/** The scanner never gives up, so comments, several documents and the prose around them are all taken. */
async function jsonTree(text: string): Promise<Field> {
  const { createScanner } = await import('jsonc-parser')
  // A pattern such as src/* must not open a comment that hides the rest.
  const scanner = createScanner(text.replaceAll('/*', '__'), true)
  const root = branch('')
  const open = [root]
  let name = ''
  let last: Field | undefined
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()]
    const first = text[start] as string
    const { children } = open.at(-1) ?? root
    if (first === ':' && last) {
      name = last.name === '' ? (children.pop()?.value ?? '') : ''
      last = undefined
      continue
    }
    last = first === '"' ? leaf(name, text, start + 1, end - 1) : undefined
    if (last) children.push(last)
    else if (/\d/.test(first) && name) children.push(leaf(name, text, start, end))
    else if (first === '{' || first === '[') {
      const inner = branch(name)
      children.push(inner)
      open.push(inner)
    } else if (first === '}' || first === ']') open.pop()
    name = ''
  }
  return root
}

async function xmlTree(text: string): Promise<Field> {
  const { SaxesParser } = await import('saxes')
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
  // An ampersand that starts no entity would swallow what follows it.
  parser.write(text.replaceAll('&', '_')).close()
  return root
}

/** The runs of lines that start with a key, and go on with keys, items, comments or deeper lines. */
function* yamlRuns(text: string): Generator<{ start: number; end: number }> {
  let run: { start: number; end: number; indent: number } | undefined
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const indent = line.search(/\S|$/)
    if (indent === line.length || line[indent] === '#') continue
    const isEntry = /^(?:- |-$|(?:[\p{L}\d_./<-][\p{L}\d_./< -]{0,80}|"[^"]*"|'[^']*'):(?: |$))/u.test(
      line.slice(indent, indent + 200),
    )
    const isFull = run && index - run.start > (indent === run.indent && line[indent] === '-' ? YAML_PIECE : MAX_YAML)
    if (run && !isFull && (indent > run.indent || (isEntry && indent === run.indent))) run.end = index + line.length
    else {
      if (run) yield run
      run = isEntry ? { start: index, end: index + line.length, indent } : undefined
    }
  }
  if (run) yield run
}

function yamlTree(yaml: typeof Yaml, text: string, offset: number, dialect: Dialect): Field {
  const anchors = new Map<string, Field>()
  function fieldOf(name: string, node: unknown, depth: number): Field {
    if (yaml.isAlias(node)) return { ...(anchors.get(node.source) ?? branch('')), name, children: [] }
    if (!yaml.isNode(node) || depth > MAX_DEPTH) return branch(name)
    const field = yaml.isScalar(node) ? scalarOf(name, node) : branch(name)
    if (node.anchor) anchors.set(node.anchor, field)
    for (const item of yaml.isCollection(node) ? node.items : [])
      field.children.push(
        yaml.isPair(item) ? fieldOf(String(item.key), item.value, depth + 1) : fieldOf('', item, depth + 1),
      )
    return field
  }
  function scalarOf(name: string, { type, range, tag }: Yaml.Scalar): Field {
    const [from = 0, to = 0] = range ?? []
    const source = text.slice(from, to)
    // A tag such as !Ref makes it a reference.
    if (tag?.startsWith('!') || (type === 'PLAIN' && dialect !== 'settings' && isCode(source, 'prose')))
      return branch(name)
    const inside =
      type === 'PLAIN' ? source : type?.startsWith('QUOTE') ? source.slice(1, -1) : source.replace(/^.*/, '').trim()
    return { name, value: inside, start: offset + from + source.lastIndexOf(inside), children: [] }
  }
  const documents = yaml.parseAllDocuments(text, {
    uniqueKeys: false,
    prettyErrors: false,
    schema: 'failsafe',
    logLevel: 'silent',
  })
  return branch(
    '',
    documents.map((document) => fieldOf('', document.contents, 0)),
  )
}

/** The same text at the same positions, less the marks of a diff and the lines that only steer a template. */
function undecorated(text: string): string {
  const unmarked = /^@@ .* @@/m.test(text) ? text.replace(/^(?:(?:@@|\+\+\+|---) .*|[+-])/gm, blank) : text
  return unmarked.replace(/^[ \t]*\{[{%].*[}%]\}[ \t]*$/gm, blank)
}

async function* treesIn(whole: string, dialect: Dialect): AsyncGenerator<Field> {
  const holdsManifest = /\bkind"?: "?Secret\b/.test(whole)
  if (dialect === 'code' && !holdsManifest) return
  const text = undecorated(whole)
  if (/"\s*:|\[\s*\[\s*"/.test(text)) yield await jsonTree(text)
  if (/<\/\p{L}|\/>/u.test(text)) yield await xmlTree(text)
  for (const { start, end } of yamlRuns(text)) {
    const run = text.slice(start, end)
    // In prose, a line or two with a colon are for the rules that know sentences.
    const isYaml =
      dialect === 'settings' || /^\s*[\w"'.-]+:(?: [|>&].*)?\r?\n\s+\S|^\s*(?:- )?(?:name|key|value): /m.test(run)
    if (isYaml && run.includes('\n') && !/^\s*"[^"]*": .*[,{[]\r?$/m.test(run) && HINTED.test(run))
      yield yamlTree(await import('yaml'), run, start, dialect)
  }
}

export async function structureSpans(text: string, file: string, dialect: Dialect): Promise<Span[]> {
  const spans = dialect === 'code' ? [] : tableSpans(text, file, dialect)
  for await (const tree of treesIn(text, dialect)) for (const span of treeSpans(tree, dialect)) spans.push(span)
  return spans
}
