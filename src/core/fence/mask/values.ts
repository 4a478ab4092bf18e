// Which values are literals. Under a secret's name all are masked but placeholders, references, types, versions and labels.
import { type Dialect, isSecretWord, type Meaning, wordsOf } from './names.ts'

export type SecretKind = 'private_key' | 'token' | 'login' | 'password'

export interface Span {
  readonly kind: SecretKind
  readonly start: number
  readonly end: number
}

/** A longer value is judged by its start. */
export const JUDGED = 300

const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(`^(?:${patterns.map(({ source }) => source).join('|')})$`, flags)

const PLACEHOLDER = anyOf(
  'isu',
  /[^\p{L}\p{N}]*|x+|.*(?:x{5}|\*{3}|\.{3}|…|\[masked\]).*/u,
  /<[^<>]*>|\[[\p{L} _-]*\]|\([\p{L} _-]*\)|__\w+__/u,
  /(?:your|tu|insert|enter|replace|example|sample|dummy|fake)[-_ ][a-z_ -]*|.*[-_ ]here/,
  /(?:your|example)(?:pass(?:word)?|pwd|secret|token|(?:api)?key)|change[-_ ]?(?:me|it)/,
  /placeholder|redacted|hidden|masked|example|todo|tbd|n\/a/,
)
const REFERENCE = anyOf(
  's',
  /\\?\$[{(].*|\$[A-Z_][A-Z_]*\d?(?:_[A-Z\d]+)*|\$[a-z]+(?:[_.][a-z]\w*)+|\$\d|\$env:.*|.*(?:\$\{[\w.]+(?:\(.*)?|#\{\w+)\}.*/,
  /%\w+%|(?:%\(?\w*\)?[sv]\W?)+|(?:#?\{[A-Za-z_.:[\]'"()]*\d?\}:?)+|.*\{[{%].*[}%]\}.*|\{\{.*|<%.*|@[\w.]+@/,
  /(?:env|file|vault|ssm|secretsmanager|arn|op|ref\+\w+|classpath|keyring):\S+|@Microsoft\.KeyVault.*|ENC[[(].*|\$ANSIBLE_VAULT.*/,
  /https?:\/\/\S+|(?:~|\.{1,2})\/\S*|(?:\/[a-z_.-][\w.-]*){2,}\/?|[A-Z]:\\\S+|[\w./-]+\.(?:[cm]?[jt]s|json|pem|key|txt|ya?ml|html|md)/,
  /(?:process\.env|os\.environ|env|var|local|data|module|secrets|settings|config|self|this)\.[\w.[\]"'-]+/,
  /sha(?:1|256|384|512)-[\w+/]{27,}=*|(?:text|application|image|multipart)\/[a-z*.+-]+/,
)
const TYPE_OR_SWITCH = anyOf(
  'i',
  /none|null|nil|undefined|empty|unset|true|false|yes|no|on|off|required|optional|enabled|disabled|default|auto/,
  /include|omit|same-origin|inherit|read|write|always|never|bearer|basic|hide|show|mask|ignore|skip/,
  /(?:secure|secret)?str(?:ing)?|text|(?:var)?char(?:\(\d+\))?|bytes|buffer|number|int(?:eger)?|bool(?:ean)?/,
  /any|unknown|object|function|array|symbol|void|(?:list|dict|optional|union)\[.*\]|_\w+key/,
)
/** What a name such as `auth` or `token` holds when it holds no secret: a way to log in, or a lexer's kind of token. */
const KIND = anyOf(
  'i',
  /ldap|saml|oidc|openid|oauth2?|sso|jwt|kerberos|gssapi|ntlm|digest|plain|login|cram-md5|md5|scram.*|trust|peer|ident|iam/,
  /m?tls|ssl|cert|cookie|session|local|internal|external|anonymous|public|private|user|admin|guest|custom|random|header/,
  /keyword|comment|identifier|operator|literal|variable|constant|delimiter|punctuation|whitespace|space|newline|invalid|eof|tag|value/,
  /success|failure|error|.{3,}(?:ed|able|ation)/,
  /\d{1,5}|[a-z_-]+(?:\.[a-z_-]+)+/,
)
const VERSION =
  /^(?:(?:[~^]|[<>]=?|==?) ?v?\d+(?:\.[\dx*]+)*(?:[-+ ,].*)?|v?\d+\.\d+\.[\dx]+(?:-[\w.]+)?|latest|(?:workspace|npm):.*)$/
const CONSTANT = /^[A-Z]+\d?(?:_[A-Z]+\d?)+$/
const SMALL_WORD =
  /(?:^| )(?:the|an?|is|are|be|of|to|for|in|or|and|if|not|must|your|see|ask|el|la|de|que|es|no|tu|su|sua|una?|para|ihr|votre)(?: |$)/i

/** `$dbPassword` is a variable, but `$unshine` may be a password. */
const isVariable = (value: string): boolean => /^\$[A-Za-z]+\d?$/.test(value) && wordsOf(value).some(isSecretWord)

export const isPlaceholder = (value: string): boolean =>
  PLACEHOLDER.test(value) || REFERENCE.test(value) || isVariable(value)
export const isSentence = (value: string): boolean => value.includes(' ') && SMALL_WORD.test(value)
export const isMixed = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value)

const isMadeOfWords = (value: string): boolean => (value.match(/(?:^|[._/-])[a-z]{4,}(?=$|[._/-])/gi)?.length ?? 0) > 1

/** Letters and digits take turns as they do in no name, so that secp256k1 and Uint8Array pass. */
export function isGenerated(value: string): boolean {
  if (/^0x[\da-f]{1,16}[ul]*$|\\[x\d]\d/i.test(value) || isMadeOfWords(value)) return false
  if (value.length < 8 || /\s|^\w+:\/\/|\w\(|^[\w/-]+\.[a-z]{1,4}$/i.test(value)) return false
  if (/[A-Z]/.test(value) && /[a-z]/.test(value)) return /\d[a-z]+\d|\d[!@#$%&*]/i.test(value)
  return value.length >= 16 && /(?:\d[a-z]+){3}/i.test(value.replace(/(?<=\d)\d+/g, ''))
}

/** What someone might choose for a key: a generated one, a word with a number, or words run together. */
export function looksLikeKey(value: string): boolean {
  return isGenerated(value) || /^(?:[A-Za-z][a-z]{4,}[!@#$%&*]?\d{2,}[!@#$%&*]*|[a-z]{16,})$/.test(value)
}

/** The name again, its translation, or a sentence about it. */
function isLabel(name: string, value: string): boolean {
  const [named, said] = [wordsOf(name), wordsOf(value)]
  if (said.length > 0 && said.every((word) => named.includes(word))) return true
  if (/^[a-z]+Token$/i.test(value) && value.endsWith('Token') && named.includes('token')) return true
  if (CONSTANT.test(value)) return said.some(isSecretWord)
  const startsSentence = /^[\p{Lu}\p{Lo}]/u.test(value)
  const mentionsSecret = said.some(isSecretWord) && !/\d/.test(value)
  if (mentionsSecret && said.length === 1)
    return startsSentence && /^\P{Lu}*:?$/u.test(value.slice(1)) && value.length < 13
  if (mentionsSecret) return isSentence(value) || (startsSentence && /[ \p{Lo}]/u.test(value))
  return (
    isSentence(value) && ((startsSentence && said.length > 3) || /^(?:see|ask|same|stored|in) |[.:?]$/i.test(value))
  )
}

function isKeyUnder(name: string, value: string): boolean {
  if (/(?:\b|_)pin(?:.?code)?$/i.test(name)) return /^\d{4,8}$/.test(value)
  if (CONSTANT.test(value)) return false
  // A bare "key" is usually that of a map.
  if (/^\W*keys?$/i.test(name)) return isGenerated(value)
  const isLongAndMixed = value.length >= 20 && isMixed(value) && /[a-z\d]{16}/i.test(value)
  const isCamelCase = /(?:[A-Z][a-z]{4}.*){2}/.test(value)
  return looksLikeKey(value) || (isLongAndMixed && !isCamelCase)
}

/** One word that is neither a kind of thing nor the name of a secret that is kept elsewhere. */
function isLoneWord(name: string, value: string): boolean {
  if (/codes?$/i.test(name) && /^[\d -]+#?$/.test(value)) return true
  const isName = CONSTANT.test(value) || (!/\d/.test(value) && wordsOf(value).some(isSecretWord))
  const isUserAndPassword = /^\S+ \/ \S+$/.test(value)
  return value.length > 3 && (isUserAndPassword || !/\s/.test(value)) && !isName && !KIND.test(value)
}

/** Whether a value, known to be written out in the text, is to be masked under this name. */
export function isSecretLiteral(name: string, whole: string, meaning: Meaning | undefined): boolean {
  const value = whole.trim().slice(0, JUDGED)
  if (!meaning || value.length < 3 || isPlaceholder(value)) return false
  if (meaning !== 'secret' && isKeyUnder(name, value)) return true
  if (meaning === 'maybe' || (meaning === 'likely' && !isLoneWord(name, value))) return false
  if (/^(?:old)?pwd$/i.test(name) && value.startsWith('/')) return false
  return !TYPE_OR_SWITCH.test(value) && !VERSION.test(value) && !isLabel(name, value)
}

const EXPRESSION = anyOf(
  's',
  /[({[].*|![01]\b.*|[|>][+\d-]*|[!&*]+[A-Za-z_][A-Za-z_.-]*[,;)]*(?: .*)?|&\[.*/,
  /[@:$\\-]*[A-Za-z_][\w$]*(?:(?:\??\.|::|->)#?[A-Za-z_$][\w$]*)*(?:!?\((?:.*\).*|[^\d]*)|[[<].*[\]>][,;):]*(?: .*)?|[[<])/,
  /(?:await|new|typeof|function|async|lambda|require|yield|not|match|if) .*/,
)
const VARIABLE = anyOf(
  's',
  /[A-Za-z_$]+\d?(?:(?:\??\.|::|->)#?[A-Za-z_$]+\d?)+[!,;)}]*(?: .*)?/,
  /[A-Za-z_$]+\d{0,2}[,;)}]+(?: .*)?|[\w$]+ (?:[-+*/%|&?=]+|or|and|if|as) .*|Uint8Array.*/,
)

/** Whether a value with no quotes is code, not a literal. */
export function isCode(whole: string, dialect: Dialect): boolean {
  const value = whole.slice(0, JUDGED)
  const [first = ''] = value.split(/[\s,;]/)
  if (isGenerated(first) && !EXPRESSION.test(first.replace(/^[([{!&*]/, '')))
    return dialect === 'code' && /^[\w$]+\./.test(first)
  if (dialect === 'code') return !/^\d{4,}$/.test(first)
  if (dialect === 'settings' && /^(?:[([][^\s,]*[a-z\d]|[a-z]+\(\d+\))$/i.test(value)) return false
  return EXPRESSION.test(value) || (dialect === 'prose' && VARIABLE.test(value))
}
