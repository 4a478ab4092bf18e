// Which names mean a secret.
import { fold } from '../../text.ts'
import { normalize } from '../../unicode.ts'

/** In code a bare word is a variable, and in settings it is a literal. Prose, or text with no name, may hold either. */
export type Dialect = 'code' | 'settings' | 'prose'

/** Under `secret` any literal is masked. Under `maybe`, only one that looks like a key. */
export type Meaning = 'secret' | 'maybe'

const CODE =
  /\.(?:[cm]?[jt]sx?|py[iwx]?|rb|php|p[lm]|go|rs|java|kts?|scala|groovy|gradle|swift|[cm]|mm|cc|[ch]pp|cxx|hh?|cs|fs|vb|dart|lua|r|jl|exs?|erl|hs|ml|clj|zig|vim|el|proto|graphql|tf|bicep|s?css|map)$/i
const SETTINGS =
  /(?:\.(?:ya?ml|ini|cfg|co?nf|config|properties|toml|env|log|[ct]sv)|(?:^|[/\\])\.env[\w.]*)(?:\.(?:example|sample|dist|template|j2))?$/i

export const SHEET = /\.(?:[ctp]sv|tab)$/i

export function dialectOf(file: string): Dialect {
  return CODE.test(file) ? 'code' : SETTINGS.test(file) ? 'settings' : 'prose'
}

/** "Password" or "secret key" in other languages. Most of them put what it is for after it, as in `clave_bd`. */
const TRANSLATED = [
  ...'contraseña contrasenia contrasenya contrasinal clave secreto senha segredo passwort paßwort kennwort geheimnis'.split(
    ' ',
  ),
  ...'zugangscode wachtwoord lösenord passord adgangskode kodeord salasana hasło heslo jelszó parola şifre'.split(' '),
  ...'lozinka geslo slaptažodis sandi mdp пароль парола κωδικός סיסמה पासवर्ड รหัสผ่าน'.split(' '),
  ...'密码 密碼 口令 密钥 密鑰 秘钥 令牌 パスワード 暗証番号 비밀번호 패스워드 암호'.split(' '),
  ...['mot de passe', 'palavra passe', 'mật khẩu', 'كلمة المرور', 'كلمة السر'],
]
const spaced = (phrase: string): string => phrase.replaceAll(' ', '[ _-]?')
const spellings = (word: string): string[] => [
  word,
  normalize(word, 'NFD'),
  normalize(fold(word)),
  word.replace('ł', 'l'),
]
const FOREIGN_STEMS = [...new Set(TRANSLATED.flatMap(spellings))].map(spaced).join('|')

/** Every name with a meaning matches this, ignoring case. It is valid for ripgrep too. */
export const NAME_HINT =
  'pass(?:w|[ _-]?phrase|code)|pwd|psk|secret|token|credential|mnemonic|(?:seed|recovery)[ _-]?phrase|bearer|authorization|sensitive|securestring|_pat(?:[^a-z]|$)|' +
  `(?:key|pass|pw|auth|salt|pepper|chave|llave|clé|schlüssel|ключ|токен)s?(?:[^a-z]|$)|pin(?:[ _-]?code)?(?:[^a-z]|$)|${FOREIGN_STEMS}`

export const NAMES_SECRET = new RegExp(NAME_HINT, 'i')

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().replace(/\s+/g, '|')})$`, 'u')

const FOREIGN = new RegExp(`(?:${FOREIGN_STEMS})(?:s|er)?(?![a-z])`, 'giu')
/** What `wordsOf` puts for any of them. */
const TRANSLATION = 'contrasena'
const PASSWORD = oneOf(`${TRANSLATION} .*pass(?:word|wd|wrd|phrase|code)s? .*pwd psk .*secret mnemonic credential
  (?:api|access|secret|private|auth|app|license|master)keys? (?:api|access|auth|bot|refresh)tokens?
  (?:require|store|key|db|ssh|smtp|admin|root|user)pass (?:bind|root|db|admin)pw masterauth`)
const WEAKER = oneOf(
  'secrets credentials tokens? keys? pass pw auth authorization bearer pat sensitive securestring salt pepper pin(?:code)? chave llave cle .*schlussel ключ токен',
)
/** Before "key" or "token", these make it a secret. */
const GRANTING =
  oneOf(`api access private priv account auth oauth signing sign encryption encrypt decryption crypto master
  licen[sc]e client preshared shared subscription secret app application service admin jwt hmac aes webhook consumer
  refresh bearer bot deploy personal security session verification github gitlab gh slack npm vault stripe openai`)
/** Before "key" or "token", these make it something else. */
const NOT_GRANTING = oneOf(`public pub publishable primary foreign sort partition cache idempotency gpg pgp host case
  page next continuation first second single multi render low high input output start end pad unk bos eos sep cls mask`)
/** Before any of them, these make it a remark on the secret, or an action. */
const REMARKING =
  oneOf(`is has use uses no not need needs require requires allow show hide enable disable skip with without
  invalid wrong bad missing incorrect expired empty forgot forgotten reset change enter ask prompt get fetch load find
  check validate min max num err error msg label lbl btn icon existing cannot public palabras? palavras?`)
/** After any of them, these make it a fact about the secret. */
const ABOUT =
  oneOf(`files?(?:name)? paths? dir folder ur[il]s? endpoint address names? ids? arn ref reference types? kind
  label title text hint help placeholder prompt message msg error description field input header param parameter prefix
  suffix length len size count min max limit policy rules? pattern regex chars format method mode algorithm encryption encoder
  hashers? strength expiry expiration expires age ttl timeout lifetime date at days changed? updated reset required
  enabled auth authentication provider manager store source env var variable command cmd location version index
  column attribute class icon page form button link status scope usage helper callback from primaria foranea publica archivo`)
/** After any of them, these only say which one it is. */
const WHICH =
  oneOf(`\\d+ prod production stage staging dev test qa live local old new current previous default initial temp
  admin root user db value plain plaintext raw string str base base64 b64 hex data key hash confirm confirmation`)

/** `dbPassword2` and `DB_PASSWORD_2 (old)` give db, password and 2. */
export function wordsOf(name: string): string[] {
  const parted = name
    .replace(/\(.*/s, '')
    .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1$3 $2$4')
    .replace(/(?:chave|llave|cl[eé])[ _-](?:de[ _-]|d')?api/gi, 'apikey')
    .replace(FOREIGN, ` ${TRANSLATION} `)
    .replace(/(pass|seed|recovery)[ _-](word|phrase)/gi, 'pass$2')
  return fold(parted).match(/\p{L}+|\d+/gu) ?? []
}

export const isSecretWord = (word: string): boolean => PASSWORD.test(word) || WEAKER.test(word)

const MAX_NAME = 120

export function meaningOf(name: string, dialect: Dialect): Meaning | undefined {
  if (name.length > MAX_NAME || !NAMES_SECRET.test(name)) return undefined
  const words = wordsOf(name)
  const strongAt = words.findLastIndex((word) => PASSWORD.test(word))
  const at = strongAt >= 0 ? strongAt : words.findLastIndex((word) => WEAKER.test(word))
  const [word, previous = ''] = [words[at], words[at - 1]]
  if (word === undefined) return undefined
  const after = words.slice(at + 1).filter((each) => !WHICH.test(each) && !isSecretWord(each))
  const isStrong = strongAt >= 0
  if (ABOUT.test(after.at(-1) ?? '') || (!isStrong && NOT_GRANTING.test(previous))) return undefined
  if (REMARKING.test(previous) || ABOUT.test(after[0] ?? '')) return isStrong ? 'maybe' : undefined
  if (isStrong) return after.length <= (dialect === 'code' && word !== TRANSLATION ? 0 : 4) ? 'secret' : 'maybe'
  if (after.length > 0) return 'maybe'

  const isGranted = /^(?:key|token)s?$/.test(word) && GRANTING.test(previous)
  // A lexer has tokens too, and a map has keys.
  const isVariable = /^[A-Z\d_]+$/.test(name)
  const isToken = word === 'token' && (dialect !== 'code' || (isVariable && words.length === 1))
  const isKey = word === 'key' && dialect === 'settings' && isVariable && words.length > 1
  return isGranted || isToken || isKey || word === 'pass' || word === 'pw' ? 'secret' : 'maybe'
}
