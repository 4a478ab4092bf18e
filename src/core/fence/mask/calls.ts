// Values that are known by their position: a call's arguments, a row of an SQL insert, the right side of `a, b = …`.
import { COMMENTS, type ListItem, listAt, matchAt, wrappedLiteralAt } from './literals.ts'
import { meaningOf, NAME_HINT } from './names.ts'
import { isSecretLiteral, looksLikeKey, type Span } from './values.ts'

/** Well-known calls, by the position of the secret among their arguments. */
const KNOWN: readonly (readonly [names: string, position: number])[] = [
  [
    'hmac[.]new|bcrypt[.](?:hash|hashSync|hashpw)|password_hash|SecretKeySpec|Fernet|hmacShaKeyFor|HMAC256|Stripe|cookieParser',
    0,
  ],
  [
    'log_?[io]n|sign_?in|auth|authenticate|authentication|credentials?|creds|basic|User(?:name)?Pass(?:word)?|simple_bind(?:_s)?',
    1,
  ],
  [
    'createHmac|jwt[.](?:sign|verify|encode|decode)|WiFi[.]begin|username_pw_set|withEmailAndPassword|AuthenticationToken|(?:store|ks)[.]load|store[.]getKey|X509Certificate2|Oracle[.]connect',
    1,
  ],
  [
    'getConnection|connect|mysqli|PDO|Sequelize|PlainAuth|FTP|FTP_TLS|FTP[.]open|S(?:ftp|sh)Client|ldap_bind|hash_hmac|DataSource|newInstance',
    2,
  ],
  ['mysql_real_connect', 3],
  ['ClientSecretCredential|create_(?:super)?user', 2],
]
/** Any of these, or a client, is also given what looks like a key in any position. */
const CALLED = `(?:${KNOWN.map(([names]) => names).join('|')}|client|connection)(?: ?= ?)?[(]`

/** Every call that is judged here matches this, ignoring case, unless the text also names a secret. */
export const CALL_HINT = CALLED

const KNOWN_CALL = new RegExp(CALLED, 'gi')
const POSITIONS = KNOWN.map(([names, position]) => ({ pattern: new RegExp(`^(?:${names})\\W+$`, 'i'), position }))
/** A list of names, of which one may be a secret's. */
const NAMES = new RegExp(String.raw`\((?=[^()]{0,400}?(?:${NAME_HINT}))`, 'gi')
const TUPLE = /^[ \t]*(?:var |my )?\(?((?:[$\p{L}\w.]{1,60}, ?){1,8}[$\p{L}\w.]{1,60})\)? :?= ?\(?/gmu

function* judged(text: string, item: ListItem | undefined, name: string): Generator<Span> {
  const literal = item && wrappedLiteralAt(text, item.start)
  if (literal && !/^(?:pass(?:word)?|secret)$/.test(literal.value) && isSecretLiteral(name, literal.value, 'secret'))
    yield { kind: 'login', start: literal.start, end: literal.end }
}

function* knownCalls(text: string): Generator<Span> {
  for (const { 0: call, index } of text.matchAll(KNOWN_CALL)) {
    const items = listAt(text, index + call.length - 1)?.items ?? []
    const position = POSITIONS.find(({ pattern }) => pattern.test(call))?.position
    // Qt, GTK and Django connect signals, and `socket.connect` takes no login.
    const isLogin =
      !/^connect\W/i.test(call) || items.slice(0, 2).every((item) => /^["'$]|host|user|dsn|url/i.test(item.text))
    // `readAuth(response, 'scope')` only ends like a login.
    const isOtherCall = /^auth\(/i.test(call) && /^res(?:ponse)?$|^req(?:uest)?$/.test(items[0]?.text ?? '')
    if (position !== undefined && isLogin && !isOtherCall) yield* judged(text, items[position], 'password')
    for (const item of items) if (looksLikeKey(item.text.slice(1, -1))) yield* judged(text, item, 'password')
  }
}

/** The positions in a list of parameters or columns whose names mean a secret. */
function secretPositions(names: readonly string[]): [position: number, name: string][] {
  return [...names.entries()].filter(([, name]) =>
    name
      .replace(/[:=].*/s, '')
      .split(/\s+/)
      .some((word) => meaningOf(word, 'code') === 'secret'),
  )
}

const FIRST_ROW = new RegExp(`${COMMENTS}values${COMMENTS}(?=\\()`, 'iy')
const NEXT_ROW = new RegExp(`${COMMENTS},${COMMENTS}(?=\\()`, 'y')

/** The rows after `INSERT INTO users (name, password) VALUES`. */
function* insertedRows(text: string, position: number, secrets: [number, string][]): Generator<Span> {
  let lead = matchAt(FIRST_ROW, text, position)
  while (lead) {
    const row = listAt(text, lead.index + lead[0].length)
    if (!row) return
    for (const [column, name] of secrets) yield* judged(text, row.items[column], name)
    lead = matchAt(NEXT_ROW, text, row.next)
  }
}

const TABLE_NAME = /((?:[\w`"[\]]{1,64}\.){0,2}[\w`"[\]]{1,64})/.source
const CREATED = new RegExp(String.raw`\bcreate table (?:if not exists )?${TABLE_NAME}\s{0,80}(?=\()`, 'gi')
const INSERTED = new RegExp(String.raw`\binto ${TABLE_NAME}`, 'gi')

/** A dump names its columns only once, in `CREATE TABLE`. */
function* dumpedRows(text: string): Generator<Span> {
  const plain = (table: string): string => table.replace(/.*\.|\W/g, '').toLowerCase()
  const tables = new Map<string, [number, string][]>()
  for (const { 0: start, 1: table = '', index } of text.matchAll(CREATED)) {
    const columns = listAt(text, index + start.length)?.items.map((item) => item.text.split(/\s/, 1)[0] ?? '')
    const secrets = secretPositions(columns ?? [])
    if (secrets.length > 0) tables.set(plain(table), secrets)
  }
  if (tables.size === 0) return
  for (const { 0: start, 1: table = '', index } of text.matchAll(INSERTED)) {
    const secrets = tables.get(plain(table))
    if (secrets) yield* insertedRows(text, index + start.length, secrets)
  }
}

/** The rows, with tabs between their cells, after `COPY users (name, password) FROM stdin;`. */
function* copiedRows(text: string, position: number, secrets: [number, string][]): Generator<Span> {
  let row = matchAt(/ FROM stdin;\r?\n/iy, text, position)
  while (row) {
    row = matchAt(/(?!\\\.|.* FROM stdin;).+(?:\r?\n|$)/iy, text, row.index + row[0].length)
    const cells = row?.[0].trimEnd().split('\t') ?? []
    for (const [column, name] of secrets) {
      const start = (row?.index ?? 0) + cells.slice(0, column).join('').length + column
      const value = cells[column] ?? ''
      if (isSecretLiteral(name, value, 'secret')) yield { kind: 'login', start, end: start + value.length }
    }
  }
}

/** Calls to a function that this text declares with a secret among its parameters, and SQL's inserts. */
function* declaredLists(text: string): Generator<Span> {
  const declared = new Map<string, [number, string][]>()
  for (const { index } of text.matchAll(NAMES)) {
    const list = listAt(text, index)
    const names = list?.items.map((item) => item.text).filter((name) => !/^&?(?:mut )?(?:self|cls)$/.test(name)) ?? []
    const secrets = secretPositions(names)
    if (!list || secrets.length === 0) continue
    yield* insertedRows(text, list.next, secrets)
    yield* copiedRows(text, list.next, secrets)
    const callee = /(\w+) ?$/.exec(text.slice(Math.max(0, index - 60), index))?.[1]
    const hasBody = matchAt(/ ?(?::|->|throws |\s*\{)/y, text, list.next) && !names.some((name) => /^["']/.test(name))
    if (callee && hasBody && !/^(?:if|while|for|switch|function|catch|__construct|__init__)$/.test(callee))
      declared.set(callee, secrets)
  }
  if (declared.size === 0) return
  for (const { 0: call, 1: callee = '', index } of text.matchAll(/\b(\w{1,60})\(/g)) {
    // A method of another class may have the same name, and its first argument is often a plain word.
    const secrets = declared.get(callee)?.filter(([position]) => position > 0 || text[index - 1] !== '.') ?? []
    const items = secrets.length > 0 ? listAt(text, index + call.length - 1)?.items : undefined
    for (const [position, name] of secrets) yield* judged(text, items?.[position], name)
  }
}

function* tuples(text: string): Generator<Span> {
  for (const { 0: left, 1: names = '', index } of text.matchAll(TUPLE)) {
    const start = index + left.length
    const line = text.slice(start, start + 1000).replace(/\n.*/s, '')
    const items = listAt(`(${line})`, 0)?.items.map((item) => ({ ...item, start: start + item.start - 1 }))
    for (const [position, name] of secretPositions(names.split(','))) yield* judged(text, items?.[position], name)
  }
}

export function* callSpans(text: string): Generator<Span> {
  yield* knownCalls(text)
  yield* declaredLists(text)
  yield* dumpedRows(text)
  yield* tuples(text)
}
