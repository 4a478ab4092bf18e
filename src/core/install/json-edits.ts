// Changes JSON with comments in place. jsonc-parser's own `modify` lays out its neighbours anew and drops the comments
// beside what it removes, so only its parser is used, to find where each edit goes.
import { isDeepStrictEqual } from 'node:util'
import {
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parse,
  parseTree,
} from 'jsonc-parser'

export type SettingsTable = Record<string, unknown>

export function isTable(value: unknown): value is SettingsTable {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true }

/** Undefined if it is not valid. */
export function readJson(text: string): unknown {
  const errors: ParseError[] = []
  const value = parse(text, errors, LENIENT)
  if (errors.length > 0) return undefined
  return value === undefined ? {} : value
}

/** Turns the text of `before` into that of `after`. What both have keeps every byte, long integers included. */
export function editJson(original: string, before: SettingsTable, after: SettingsTable): string {
  const unit = /^[ \t]+(?=")/m.exec(original)?.[0] ?? '  '
  const isEmpty = !parseTree(original, [], LENIENT)
  let text = isEmpty ? `${original.replace(/[^\n]$/, '$&\n')}{}\n` : original
  const nodeAt = (path: JSONPath): Node => findNodeAtLocation(parseTree(text, [], LENIENT) as Node, path) as Node

  function change(path: JSONPath, old: unknown, next: unknown): void {
    if (isDeepStrictEqual(old, next)) return
    if (isTable(old) && isTable(next)) {
      for (const key of Object.keys({ ...old, ...next })) {
        if (!(key in old)) text = append(text, nodeAt(path), next[key], unit, key)
        else if (key in next) change([...path, key], old[key], next[key])
        else drop([...path, key], old[key])
      }
    } else if (Array.isArray(old) && Array.isArray(next)) {
      let kept = 0
      for (const item of old) {
        if (isDeepStrictEqual(item, next[kept])) kept++
        else text = remove(text, nodeAt([...path, kept]))
      }
      for (const item of next.slice(kept)) text = append(text, nodeAt(path), item, unit)
    } else {
      const { offset, length } = nodeAt(path)
      text = text.slice(0, offset) + JSON.stringify(next) + text.slice(offset + length)
    }
  }

  /** A list or a table that still holds the owner's comments once it is empty stays. */
  function drop(path: JSONPath, old: unknown): void {
    if (typeof old === 'object' && old) change(path, old, Array.isArray(old) ? [] : {})
    const node = nodeAt(path)
    const hasMore = node.children && text.slice(node.offset + 1, endOf(node) - 1).trim()
    if (!hasMore) text = remove(text, node.parent as Node)
  }

  change([], before, after)
  return text
}

const endOf = (node: Node): number => node.offset + node.length
const trimmedEnd = (text: string, end: number): number => text.slice(0, end).trimEnd().length

/** Where the comma after this node is, if it has one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? ''
}

function append(text: string, parent: Node, value: unknown, unit: string, key?: string): string {
  const last = parent.children?.at(-1)
  const close = endOf(parent) - 1
  const end = trimmedEnd(text, close)
  const outer = indentAt(text, parent.offset)
  const name = key === undefined ? '' : `${JSON.stringify(key)}: `
  const isOneLine = !text.slice(parent.offset, close).includes('\n')
  const item =
    last && isOneLine
      ? ` ${name}${JSON.stringify(value)}`
      : `\n${name}${JSON.stringify(value, null, unit)}`.replaceAll('\n', `\n${outer}${unit}`)
  if (!last) return text.slice(0, end) + item + (isOneLine ? `\n${outer}${text.slice(close)}` : text.slice(end))
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, end)}${item},${text.slice(end)}`
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), end)}${item}${text.slice(end)}`
}

/** Takes out a property or an item, with one comma and the space before it. */
function remove(text: string, node: Node): string {
  const parent = node.parent as Node
  const siblings = parent.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous))
  // The comma gives way to a NUL, which no valid text holds, so that the offsets stay true.
  const marked = comma === undefined ? text : `${text.slice(0, comma)}\0${text.slice(comma + 1)}`
  const endsLine = /^\0?[ \t]*\n/.test(marked.slice(endOf(node)))
  const followsComment = marked.slice(parent.offset, node.offset).includes('//')
  const start = followsComment && !endsLine ? node.offset : trimmedEnd(marked, node.offset)
  const inside = (marked.slice(parent.offset + 1, start) + marked.slice(endOf(node), endOf(parent) - 1)).replace(
    '\0',
    '',
  )
  return text.slice(0, parent.offset + 1) + (inside.trim() ? inside : '') + text.slice(endOf(parent) - 1)
}
