// Secrets that structure parts from their names, in a tree that was parsed from JSON, YAML or XML.
import { DESCRIBING } from './collections.ts'
import { type Dialect, isPlural, meaningOf, saysWhich } from './names.ts'
import { TableJudge } from './tables.ts'
import { isSecretLiteral, type Span } from './values.ts'

/** A field, an item of a list, an element or an attribute. A leaf has a `value`, which is the text at `start`. */
export interface Field {
  readonly name: string
  readonly value?: string
  readonly start: number
  readonly children: Field[]
}

export const branch = (name: string, children: Field[] = []): Field => ({ name, start: 0, children })
export const leaf = (name: string, text: string, start: number, end: number): Field => ({
  name,
  value: text.slice(start, end),
  start,
  children: [],
})
export const blank = (part: string): string => ' '.repeat(part.length)

/** A field whose value names the thing that its record describes, and one that holds that thing's value. */
const NAMING =
  /^(?:.*[_:-])?(?:name|key|id|label|field|variable|var|env|property|param|setting|type|nombre|clave|k)$|(?:Name|Key)$/i
const HOLDING =
  /^(?:|(?:.*[_:-])?(?:value|val|default|defaultvalue|content|text|data|string|plain|plaintext|raw|valor|wert)s?|v)$|Value$/i

/** One record that describes one thing has no more. */
const MAX_FIELDS = 100

function* masked(name: string, { value, start }: Field, meaning: ReturnType<typeof meaningOf>): Generator<Span> {
  if (value !== undefined && isSecretLiteral(name, value, meaning))
    yield { kind: 'password', start, end: start + value.length }
}

/** The field itself, or the leaves that hold its value. */
function holdersOf(field: Field): Field[] {
  return field.value === undefined ? field.children.filter(({ name }) => HOLDING.test(name)) : [field]
}

/** `password: …`, `password: {value: …}`, `passwords: {ana: …}` and `jwt: {key: …}`. */
function* named(field: Field, parent: Field, isBesideValue: boolean): Generator<Span> {
  const isBareKey = /^keys?$/i.test(field.name) && !isBesideValue
  const name = isBareKey && /^(?:jwt|api|auth|signing|encryption|license)/i.test(parent.name) ? 'api key' : field.name
  // A record that is named by a path is a package or a route.
  if (name.includes('/') && field.value === undefined) return
  // "ParameterKey" names the "ParameterValue" beside it.
  const isNaming = isBesideValue && /key$/i.test(name)
  const meaning = meaningOf(name, isNaming ? 'prose' : 'settings')
  if (!meaning) return
  for (const holder of holdersOf(field)) yield* masked(name, holder, meaning)
  for (const child of field.children.filter((each) => !DESCRIBING.test(each.name))) {
    const isOneOfThem = isPlural(name) || (meaning === 'secret' && saysWhich(child.name))
    yield* masked(name, child, isOneOfThem ? meaning : 'maybe')
    const isGroupOfThem = isPlural(name) && child.name !== '' && saysWhich(child.name)
    for (const entry of isGroupOfThem ? child.children : [])
      if (!DESCRIBING.test(entry.name)) yield* masked(name, entry, meaning)
  }
}

/** `{name: DB_PASSWORD, value: …}` in any order, and a property list's `<key>` with the element after it. */
function* siblings({ children }: Field, dialect: Dialect): Generator<Span> {
  const namers = children.filter(({ name, value }) => value !== undefined && NAMING.test(name))
  const isFlatList = new Set(namers.map(({ name }) => name)).size < namers.length
  const holdersAmong = (fields: readonly Field[]): Field[] =>
    fields.filter((other) => HOLDING.test(other.name)).flatMap(holdersOf)
  const ofRecord = namers.length > 0 ? holdersAmong(children.slice(0, MAX_FIELDS)).slice(0, MAX_FIELDS) : []
  for (const [index, field] of children.entries()) {
    const name = field.value?.trim() ?? ''
    const isFlag = field.name === '' && /^--[\w-]+$/.test(name) && !children[index + 1]?.value?.startsWith('-')
    const meaning = isFlag || NAMING.test(field.name) ? meaningOf(name, dialect) : undefined
    if (!meaning) continue
    const holders = isFlatList || isFlag ? holdersAmong(children.slice(index + 1, index + 2)) : ofRecord
    for (const holder of holders) yield* masked(name, holder, meaning)
  }
}

/** All the data of a Kubernetes Secret is secret, whatever its names. */
function* kubernetes({ children }: Field): Generator<Span> {
  if (!children.some(({ name, value }) => /^kind$/i.test(name) && /^secret$/i.test(value ?? ''))) return
  for (const { name, children: entries } of children)
    if (/^(?:string)?data$/i.test(name)) for (const entry of entries) yield* masked('', entry, 'secret')
}

/** A record may say of itself that its value is secret. */
function* marked(record: Field): Generator<Span> {
  const isMarked = record.children.some(
    ({ name, value }) =>
      value === 'SecureString' || (value === 'true' && /^(?:is_?)?(?:secret|sensitive)$/i.test(name)),
  )
  if (isMarked) for (const holder of holdersOf(record)) yield* masked('', holder, 'secret')
}

/** A list of lists, or the rows of an HTML table. */
function* rows({ children }: Field, dialect: Dialect): Generator<Span> {
  const table = new TableJudge(dialect)
  for (const row of children.flatMap((child) => (/^t(?:head|body)$/.test(child.name) ? child.children : child))) {
    const cells = row.children.filter(({ name }) => /^(?:|t[dh])$/.test(name))
    if (cells.length > 1) yield* table.judge(cells.map((cell) => ({ value: '', ...(holdersOf(cell)[0] ?? cell) })))
  }
}

/** `<dt>Password</dt><dd>…</dd>` */
function* definitions({ children }: Field, dialect: Dialect): Generator<Span> {
  for (const [index, { name, value = '' }] of children.entries()) {
    const next = children[index + 1]
    if (name === 'dt' && next?.name === 'dd') yield* masked(value, next, meaningOf(value, dialect) && 'likely')
  }
}

/** `{columns: ["user", "password"], data: [[…]]}`, as databases and data frames export a table. */
function* titledRows({ children }: Field, dialect: Dialect): Generator<Span> {
  const titles = children.find(({ name }) => /^(?:columns|cols|fields|headers?)$/i.test(name))
  if (!titles) return
  const lists = children.filter(({ name }) => /^(?:data|rows|values|records|results)$/i.test(name))
  yield* rows(branch('', [titles, ...lists.flatMap((list) => list.children)]), dialect)
}

export function* treeSpans(root: Field, dialect: Dialect): Generator<Span> {
  const records = [root]
  for (const record of records) {
    const hasValue = record.children.some(({ name }) => /^value$|Value$/.test(name))
    for (const field of record.children) {
      yield* named(field, record, hasValue)
      if (field.children.length > 0) records.push(field)
    }
    yield* siblings(record, dialect)
    yield* kubernetes(record)
    yield* marked(record)
    yield* rows(record, dialect)
    yield* definitions(record, dialect)
    yield* titledRows(record, dialect)
  }
}
