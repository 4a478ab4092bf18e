// Finds the JSON, YAML and XML in a text, whole or pasted into something else, and parses each into a tree of fields.
import { createScanner } from 'jsonc-parser'
import { type Dialect, NAMES_SECRET } from './names.ts'
import { tableSpans } from './rows.ts'
import { blank, branch, type Field, leaf, treeSpans } from './trees.ts'
import type { Span } from './values.ts'

/** The YAML parser needs about a hundred times the memory of its input, so a long text is cut between top-level entries. */
const YAML_PIECE = 100_000
const MAX_YAML = 1_000_000
const SECTION_OR_ENTRY = /^\[+([^\][\n]{1,100})\]|^([\w.@-]{1,100}) *= *(["']?)(.*)\3$/dgm

/** The scanner never gives up, so comments, several documents and the prose around them are all taken. */
function jsonTree(text: string): Field {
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
    else if (/^(?:\d|true)/.test(text.slice(start, start + 4)) && name) children.push(leaf(name, text, start, end))
    // In a list it keeps its place, so that the cells after it stay under their titles.
    else if (open.length > 1 && !name && /^(?:-?\d|true|false|null)/.test(text.slice(start, start + 5)))
      children.push(leaf('', text, start, start))
    else if (first === '{' || first === '[') {
      const inner = branch(name)
      children.push(inner)
      open.push(inner)
    } else if (first === '}' || first === ']') open.pop()
    name = ''
  }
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

/** The sections of INI or TOML, whose names may say what their entries are. */
function sectionTree(text: string): Field {
  const root = branch('')
  for (const { 1: section, 2: key = '', indices } of text.matchAll(SECTION_OR_ENTRY)) {
    const [start = 0, end = 0] = indices?.[4] ?? []
    if (section) root.children.push(branch(section))
    else root.children.at(-1)?.children.push(leaf(key, text, start, end))
  }
  return root
}

/** The same text at the same positions, less the marks of a diff and the lines that only steer a template. */
function undecorated(text: string): string {
  const unmarked = /^@@ .* @@/m.test(text) ? text.replace(/^(?:(?:@@|\+\+\+|---) .*|[+-])/gm, blank) : text
  return unmarked.replace(/^[ \t]*\{[{%].*[}%]\}[ \t]*$/gm, blank)
}

async function* treesIn(whole: string, dialect: Dialect): AsyncGenerator<Field> {
  const holdsManifest = /\bkind"?: "?Secret\b|- name: \w+\r?\n +value: /.test(whole)
  if (dialect === 'code' && !holdsManifest) return
  const text = undecorated(whole)
  if (/"\s*:|\[\s*\[\s*"/.test(text)) yield jsonTree(text)
  if (/<\/\p{L}|\/>|<input /u.test(text)) yield (await import('./xml-tree.ts')).xmlTree(text)
  if (dialect === 'settings' && /^\[/m.test(text)) yield sectionTree(text)
  for (const { start, end } of yamlRuns(text)) {
    const run = text.slice(start, end)
    // In prose, a line or two with a colon are for the rules that know sentences.
    const isYaml =
      dialect === 'settings' || /^[ \t]*[\w"'.-]+:(?: [|>&].*)?\r?\n\s+\S|^[ \t]*(?:- )?(?:name|key|value): /m.test(run)
    if (isYaml && !/^[ \t]*"[^"]*": .*[,{[]\r?$/m.test(run) && NAMES_SECRET.test(run))
      yield (await import('./yaml-tree.ts')).yamlTree(run, start, dialect)
  }
}

export async function structureSpans(text: string, file: string, dialect: Dialect): Promise<Span[]> {
  const spans = dialect === 'code' ? [] : tableSpans(text, file)
  for await (const tree of treesIn(text, dialect)) for (const span of treeSpans(tree, dialect)) spans.push(span)
  return spans
}
