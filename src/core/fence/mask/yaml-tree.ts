import { isAlias, isCollection, isNode, isPair, isScalar, parseAllDocuments, type Scalar } from 'yaml'
import type { Dialect } from './names.ts'
import { branch, type Field } from './trees.ts'
import { isCode } from './values.ts'

const MAX_DEPTH = 200

/** A key may itself be a list or a map. Written out, one that nests would double in length at each level. */
const nameOf = (key: unknown): string => (isScalar(key) ? String(key.value) : '')

/** `offset` is where this text stands in a longer one. */
export function yamlTree(text: string, offset: number, dialect: Dialect): Field {
  const anchors = new Map<string, Field>()
  function fieldOf(name: string, node: unknown, depth: number): Field {
    if (isAlias(node)) return { ...(anchors.get(node.source) ?? branch('')), name, children: [] }
    if (!isNode(node) || depth > MAX_DEPTH) return branch(name)
    const field = isScalar(node) ? scalarOf(name, node) : branch(name)
    if (node.anchor) anchors.set(node.anchor, field)
    for (const item of isCollection(node) ? node.items : [])
      field.children.push(
        isPair(item) ? fieldOf(nameOf(item.key), item.value, depth + 1) : fieldOf('', item, depth + 1),
      )
    return field
  }
  function scalarOf(name: string, { type, range, tag }: Scalar): Field {
    const [from = 0, to = 0] = range ?? []
    const source = text.slice(from, to)
    // A tag such as !Ref makes it a reference.
    if (tag?.startsWith('!') || (type === 'PLAIN' && dialect !== 'settings' && isCode(source, 'prose')))
      return branch(name)
    const inside =
      type === 'PLAIN' ? source : type?.startsWith('QUOTE') ? source.slice(1, -1) : source.replace(/^.*/, '').trim()
    return { name, value: inside, start: offset + from + source.lastIndexOf(inside), children: [] }
  }
  const documents = parseAllDocuments(text, {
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
