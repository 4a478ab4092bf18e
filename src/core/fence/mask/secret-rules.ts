// What secretlint does not know: keys cut short, nsec, logins in any URL, and the values of password-like fields.

export type SecretKind = 'private_key' | 'token' | 'login' | 'password'

export interface Span {
  readonly kind: SecretKind
  readonly start: number
  readonly end: number
}

interface Rule {
  readonly kind: SecretKind
  /** Its group `value` is the secret. */
  readonly pattern: RegExp
  readonly accepts?: (value: string, groups: Record<string, string | undefined>, before: string) => boolean
}

/** "Password" in German, Portuguese, French and Dutch. */
const TRANSLATED = 'passwort|kennwort|senha|mot.de.passe|wachtwoord'
const PASSWORD = `${TRANSLATED}|pass(?:word|wd|phrase|code)|pwd|psk|[_.-](?:pass|pw)|contrase(?:ñ|n\u0303?)a|secret(?:[_ -]?(?:access[_ -]?)?key(?:_base)?|o)?|mnemonic`
const KEY =
  '(?:api|access|private|account|auth|signing|encryption|master|license|client|preshared|subscription)[_ -]?key(?:-data)?|token|credentials?|clave|pass|auth'
export const NAME = `(?<name>(?<strong>${PASSWORD})|${KEY})(?:[_-]?(?:[0-9]{1,2}|prod|production|staging|dev|live|old|new))?`
const ASSIGN = String.raw`(?:\\?["'\x60]|\*\*)?\]?(?:: ?(?:string|str|&str))?(?<sign>[ \t\xa0]{0,40}(?::=|=>|[:=])(?:\*\*)?[ \t\xa0]{0,40})`
/** Names that mark a generated value whatever stands between them: a call, a table, a line break. */
const LOOSE_NAME =
  'pass(?:word|wd|phrase)|[_.-]pw|contrase..?a|secret|token|bearer|api.?key|_key|identified by|' +
  '(?:require|store|key)pass|(?:bind|root)pw|masterauth|authorization'
/** Programs that take a password after a one-letter flag, up to where it starts. For mysql, `-p name` names a database. */
const FLAGS = [
  '(?:mysql|mariadb)[a-z-]{0,10} (?:[ -~]{0,120}? )?-p',
  '(?:sshpass|mongo[a-z]{0,10}|sqlcmd|login|zip) (?:[ -~]{0,120}? )?-[pP] ',
  'redis-cli (?:[ -~]{0,120}? )?-a ',
  'ldap[a-z]{1,10} (?:[ -~]{0,120}? )?-w ',
].join('|')
/** Addresses and headers that are themselves a login, up to where the secret part starts. */
const CAPABILITIES =
  'discord(?:app)?[.]com/api/webhooks/[0-9]+/|[?&]sig=|[Cc]ookie: ?[A-Za-z_.-]{0,30}(?:sess|SESS|sid)[A-Za-z_]{0,10}='
/** A name, and a few words on what it is for. */
const DESCRIBED =
  '(?:password|passphrase|contrase..?a|clave) (?:for |of |to |del? |para |[(])[^\\n:=]{1,40}?(?:[:=]| is| es) '
/** Calls that take a user and then a password, up to where it starts. */
const LOGIN_CALL = `(?:login|auth|authenticate|credentials?)(?: ?= ?)?[(]["'][a-z0-9@._-]{1,100}["'], ?["']`
/** What reads a password that is piped into it. */
const PIPED = '[|] ?(?:sudo -S|[ -~]{1,200}?--password-stdin)'
/** The private numbers of a JSON Web Key, up to where each starts. */
const WEB_KEY = `["'](?:d|p|q|dp|dq|qi|k)["']: ?["']`
const PREFIXES = 'nsec1|sk-|[sr]k_live_|sk_test_|whsec_|AIza|ya29[.]|GOCSPX-|pypi-|AGE-SECRET-KEY-1|eyJ'

/** The rules are tried only on lines that match this, ignoring case. It is valid for ripgrep too. */
export const RULE_HINT = [
  'PRIVATE KEY|://(?:[^ /@\\n]*:[^ \\n]{1,300}|[a-z0-9_-]{16,300})@|(?:Bearer|Basic) [a-z0-9_.~+/-]{16}| (?:-u|--user) [^ ]+:',
  `(?:${LOOSE_NAME})[a-z_-]{0,20}(?:[^a-z0-9\\n]{0,8}$|[^a-z0-9\\n]{1,60}[!-~]{0,30}[0-9])`,
  `(?:${PREFIXES})[a-z0-9_-]{10}`,
  `${FLAGS}|${CAPABILITIES}|${DESCRIBED}|@tcp[(]|sqlplus |jdbc:oracle:|Private-Lines:`,
  `${LOGIN_CALL}|${PIPED}|${WEB_KEY}[a-z0-9_-]{40}|:(?:543[0-9]|6432|[*]):|[0-9]:AA[a-z0-9_-]{33}`,
  `(?:${TRANSLATED}|pass(?:word|wd|phrase)?|pwd|psk|[_.-]pw|contrase..?a|secret|mnemonic|key|token|credential|clave|auth)[a-z0-9_-]{0,12}(?:[^a-z0-9\\n]{0,44}[:=>|]| is | es |. value=| [!-~]{0,40}[0-9])`,
].join('|')

const HINTED = new RegExp(RULE_HINT, 'gim')
/** How far a secret may reach beyond the line that announces it: a key or a block of YAML, and any other. */
const REACH = { block: 24_000, other: 100 }
/** A value with no quotes is judged by its start. */
const JUDGED = 300

const PLACEHOLDER =
  /^(?:\$\{.*|\$\(.*|\$[A-Z_]+\d?|\$[a-z_]+|\$env:.*|%\w+%|%\(?\w*\)?s|[#]?\{.*\}|\{\{.*|<.*>|\[[^\d]*\]|[\W_]*|(.)\1*|(?:your|my|the|some|an?|tu|mi|example|sample|dummy|fake|test|insert|enter|replace)[-_ ][a-z_ -]*|(?:your|my|example)?(?:pass(?:word)?|pwd|secret|token|key|contraseña|clave)|change[-_ ]?(?:me|it)|placeholder|redacted|example|todo|tbd|none|null|nil|undefined|true|false|yes|no|required|optional|string|str|number|boolean|bool|bytes|any|unknown|text|n\/a)$/is
const ELIDED = /x{5}|\*{3}|\.{3}|…|\[masked\]/i
const PROSE =
  /(?:^| )(?:the|an?|is|are|be|of|to|for|in|or|and|if|not|must|your|see|ask|el|la|de|que|es|no|tu|una?|para)(?: |$)/i
const NAMED_AFTER_FIELD =
  /^[a-z_ .:/-]*(?:pass|pwd|secret|token|key|credential|contrase|kennwort|senha|wachtwoord)[a-z_ .:/-]*$/i
const IDENTIFIER = /^(?:(?:[A-Z][a-z]{2,}|No|Of|To)+|[A-Z]+\d?(?:_[A-Z]+\d?)+)[,;]?$/
const EXPRESSION =
  /^(?:[({[/~=]|![01]\b|https?:\/\/|[!&*@:$-]*[a-z_][\w$]*(?:(?:\??\.|::|->)#?[a-z_$][\w$]*)*(?:\(.*|[[<].*[\]>][,;):]*|[[<])$|[a-z_$][a-z_$]*\d?(?:\??\.#?[a-z_$][a-z_$]*\d?)+[!,;)}]*$|[a-z_$]+[,;)}]+$|(?:await|new|exports|typeof|function|async|lambda|require|Uint8Array)\b)/i

const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value) || ELIDED.test(value)
const isMixed = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value)
const isRandom = (value: string): boolean =>
  value.length >= 8 && (isMixed(value) || /^[a-z]{24,}$/i.test(value)) && !IDENTIFIER.test(value)
/** Stricter, so that names such as secp256k1 and Uint8Array pass. */
const isGenerated = (value: string): boolean =>
  !/^\w+:\/\/|\w\(|^[\w/-]+\.[a-z]{1,4}$/i.test(value) &&
  (/[A-Z]/.test(value) && /[a-z]/.test(value)
    ? /\d[a-z]+\d|\d[!@#$%&*]/i.test(value)
    : value.length >= 20 && /(?:\d[a-z]+){3}/i.test(value.replace(/(?<=\d)\d+/g, '')))

function isQuotedSecret(value: string, { strong }: Record<string, string | undefined>): boolean {
  if (!strong) return isRandom(value) && !/^(?:https?:|\.?\/)/.test(value)
  return (
    value.length >= 4 && !PROSE.test(value) && !NAMED_AFTER_FIELD.test(value) && !/^\s*[+,)]|[+(]\s*$|: $/.test(value)
  )
}

/** `groups` are those of `NAME`. */
export function isFieldSecret(value: string, groups: Record<string, string | undefined>): boolean {
  return !isPlaceholder(value) && isQuotedSecret(value, groups)
}

/** With no quotes, a value may be a variable, a type or the start of a sentence. */
function isBareSecret(value: string, groups: Record<string, string | undefined>, before: string): boolean {
  const [first = ''] = value.split(/\s/)
  if (isPlaceholder(first.replace(/[,;.)]+$/, '')) || EXPRESSION.test(first)) return false
  if (/(?:\b(?:const|let|var|readonly) [\w$]*|\b(?:this|self)\.\w*)$/.test(before)) return false
  if (!groups.strong) return isRandom(first)
  if (first.length >= 4 && /\d|[!@#$%^&*+]./.test(first)) return true
  const setting = groups.sign === '=' ? !/\(/.test(before) : /^[\s*#-]*[\w. -]{0,30}$/.test(before)
  return (
    setting &&
    isQuotedSecret(groups.sign === '=' ? first : value, groups) &&
    !/[(){}|=?;]|,$/.test(value.replace(/;\w.*/, ''))
  )
}

const rule = (kind: SecretKind, source: string, flags: string, accepts?: Rule['accepts']): Rule => ({
  kind,
  pattern: new RegExp(source, `dg${flags}`),
  accepts,
})

const RULES: readonly Rule[] = [
  rule(
    'private_key',
    String.raw`-----? ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-----?(?<value>(?:(?!BEGIN )[^]){40,20000}?(?=-----? ?END )|(?:[\s"'+,>#*]{0,80}(?:\\[rn]){0,2}[A-Za-z0-9+/=]{16,10000}){1,400})`,
    '',
    (value) => /[A-Za-z0-9+/]{24}/.test(value),
  ),
  rule('private_key', String.raw`Private-Lines: \d+\s+(?<value>(?:[A-Za-z0-9+/=]{4,100}\r?(?:\n|$)){1,200})`, ''),
  rule('private_key', String.raw`${WEB_KEY}(?<value>[\w-]{40,4000})["']`, '', isGenerated),
  rule('private_key', '(?<value>nsec1[02-9ac-hj-np-z]{58}|AGE-SECRET-KEY-1[0-9A-Z]{58})', 'i'),
  rule(
    'token',
    String.raw`(?<![\w-])(?<value>(?:sk-|[sr]k_live_|sk_test_|whsec_|AIza|ya29\.|GOCSPX-|pypi-)[\w-]{20,}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})`,
    '',
    (value) => isMixed(value) && /[a-zA-Z0-9]{16}/.test(value),
  ),
  rule('token', String.raw`\b(?:Bearer|Basic) (?<value>[\w.~+/-]{16,}=*)`, '', (value) => /\d|=$/.test(value)),
  rule('login', String.raw`://[^\s/@:"'<>]{0,200}:(?<value>(?!\d+[/?#])[^\s/"'<>]{1,300})@(?=[\w[$\{])`, ''),
  rule(
    'login',
    String.raw`://(?:[\w.-]{1,200}:(?!\d+/))?(?<value>(?<=:)[\w+/=#?-]{8,300}|[\w-]{16,300})@\w`,
    '',
    isGenerated,
  ),
  rule('login', String.raw` (?:-u|--user) ["']?[\w.@-]{1,200}:(?<value>[^\s"']{6,300})`, '', isMixed),
  rule('login', String.raw`\b(?:${FLAGS})["']?(?<value>[^\s"'\x60]{6,300})`, '', isMixed),
  rule('login', String.raw`${LOGIN_CALL}(?<value>[^\s"']{6,300})["']`, 'i', isMixed),
  rule('login', String.raw`(?:echo|printf) (?:-n )?["']?(?<value>[^\s"'$|]{6,300})["']? ?${PIPED}`, ''),
  // A line of a PostgreSQL password file: host, port, database, user, password.
  rule(
    'login',
    String.raw`^[ \t]{0,8}[\w.*-]{1,200}:(?:543\d|6432|\*):[\w*-]{1,63}:[\w.@*-]{1,63}:(?<value>\S{4,300})\r?$`,
    'm',
  ),
  rule('login', String.raw`\w:(?<value>[^\s:"']{4,300})@tcp\(`, ''),
  rule('login', String.raw`(?:sqlplus (?:-\w+ )?|jdbc:oracle:\w+:)\w+/(?<value>[^\s@"']{4,300})`, ''),
  // A Telegram bot's.
  rule('token', String.raw`\d{8}:(?<value>AA[\w-]{33})(?![\w-])`, ''),
  rule('token', String.raw`(?:${CAPABILITIES})(?<value>[\w%.+/=-]{16,4000})`, '', isMixed),
  rule(
    'password',
    String.raw`${DESCRIBED}[ *]{0,3}["'\x60]?(?<value>[^\s"'\x60]{8,300}?)(?=[.,]?(?:[\s"'\x60]|$))`,
    'i',
    isGenerated,
  ),
  rule(
    'password',
    String.raw`${NAME}${ASSIGN}[bru@]?(?<quote>\\?["'\x60])(?<value>(?:\\.|[^\n\\]){1,4000}?)\k<quote>`,
    'i',
    isQuotedSecret,
  ),
  rule('password', String.raw`${NAME}${ASSIGN}(?=(?<value>[^\s"'\x60].{0,${JUDGED - 1}}))`, 'i', isBareSecret),
  rule(
    'password',
    String.raw`${NAME}:[ \t]*[|>][+-]?\r?\n(?<value>(?<indent>[ \t]+)\S.*(?:\r?\n\k<indent>.*){0,200})`,
    'i',
    (value, groups) => isQuotedSecret(value.trim().split('\n')[0] ?? '', groups),
  ),
  rule('password', String.raw`${NAME}(?:>(?=[^<\n]{1,400}</)|" value=")(?<value>[^<"\n]{1,400})`, 'i', isQuotedSecret),
  rule(
    'password',
    String.raw`(?:--[a-z-]{0,20}(?=[a-z-]+ )|\b(?=[\wñ ]{1,20} (?:is|es) )|\| ?(?=[\wñ ]{1,20}\|))${NAME} (?:is |es | *\| *)?["'\x60]?(?<value>[^\s"'\x60|]{6,200}?)(?=[.,]?(?:[\s"'\x60|]|$))`,
    'i',
    (value) => isMixed(value) && !EXPRESSION.test(value),
  ),
  rule(
    'password',
    String.raw`(?<name>(?:${LOOSE_NAME})[a-z_-]{0,20})[^a-z0-9]{1,60}?(?:value["']?:[ "']{1,3})?(?![=:])(?=(?<value>[^\s"'\x60”»,;<>]{8,${JUDGED}}))`,
    'i',
    (value, { name = '' }, before) =>
      isGenerated(value) &&
      !/(?:id|name|file|path|ur[il]|address)$/i.test(name) &&
      !name.startsWith('_key') &&
      !/pub(?:lic)?$/i.test(before),
  ),
]

/** A bare value ends at a space, unless it stands alone on its line like a setting, where it may hold spaces. */
function extent(value: string, groups: Record<string, string | undefined>, before: string): number {
  if (groups.sign === undefined || groups.quote) return value.length
  const alone = /^[\s*-]*[\w.-]*$/.test(before) && groups.sign !== '=' && !PROSE.test(value)
  return alone ? value.replace(/\s#.*/, '').trimEnd().length : value.search(/\s|["'`][,;)}]*(?:\s|$)|$/)
}

function* spansIn(part: string, offset: number): Generator<Span> {
  for (const { kind, pattern, accepts } of RULES) {
    let end = 0
    for (const { groups = {}, indices, index } of part.matchAll(pattern)) {
      if (index < end) continue
      const { value = '' } = groups
      const before = part.slice(Math.max(0, index - 80), index).replace(/^.*\n/s, '')
      const length = extent(value, groups, before)
      if (kind !== 'private_key' && isPlaceholder(value.slice(0, length))) continue
      if (accepts && !accepts(value, groups, before)) continue
      const start = indices?.groups?.value?.[0] ?? index
      end = length === JUDGED ? lineEnd(part, start) : start + length
      yield { kind, start: offset + start, end: offset + end }
    }
  }
}

function lineEnd(text: string, position: number): number {
  const end = text.indexOf('\n', position)
  return end < 0 ? text.length : end
}

/** Hinted lines and what they may reach are joined into stretches, so that no text is scanned twice. */
export function ruleSpans(text: string): Span[] {
  const stretches: { from: number; to: number }[] = []
  HINTED.lastIndex = 0
  for (let hint = HINTED.exec(text); hint; hint = HINTED.exec(text)) {
    const from = text.lastIndexOf('\n', hint.index) + 1
    const end = lineEnd(text, hint.index)
    const reach = /PRIVATE KEY|Private-Lines|: *[|>][+-]?\r?$/.test(text.slice(from, end)) ? REACH.block : REACH.other
    const last = stretches.at(-1)
    if (!last || from > last.to) stretches.push({ from, to: lineEnd(text, end + reach) })
    else if (end + reach > last.to) last.to = lineEnd(text, end + reach)
    HINTED.lastIndex = end + 1
  }
  return stretches.flatMap(({ from, to }) => [...spansIn(text.slice(from, to), from)])
}
