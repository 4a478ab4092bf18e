// Which names mean a secret.
import { fold } from '../../text.ts'
import { normalize } from '../../unicode.ts'

/** In code a bare word is a variable, and in settings it is a literal. Prose, or text with no name, may hold either. */
export type Dialect = 'code' | 'settings' | 'prose'

/** Under `secret` any literal is masked, under `likely` any single word, and under `maybe` only what looks like a key. */
export type Meaning = 'secret' | 'likely' | 'maybe'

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
  ...'zugangscode wachtwoord lösenord passord adgangskode kodeord salasana hasło heslo jelszó parola şifre şİfre'.split(
    ' ',
  ),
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

/** Two words that mean a secret only together. */
const SECRET_PAIR =
  '(?:access|recovery|backup|door|alarm|unlock)[ _-]?code|otp[ _-]?seed|snmp[ _.-]?community|key[ _-]?material'

/** Every name with a meaning matches this, ignoring case. It is valid for ripgrep too. */
export const NAME_HINT =
  'pass(?:w|[ _-]?phrase|code)|pwd|pswd|pword|p/w|psk|secret|token|credential|mnemonic|bearer|authorization|sensitive|securestring|' +
  `(?:seed|recovery)[ _-]?phrase|${SECRET_PAIR}|_pat(?:[^a-z]|$)|` +
  `(?:key|pass|pw|psw|cred|auth|salt|pepper|chave|llave|clé|schlüssel|ключ|токен)s?(?:[^a-z]|$)|pin(?:[ _-]?code)?(?:[^a-z]|$)|${FOREIGN_STEMS}`

export const NAMES_SECRET = new RegExp(NAME_HINT, 'i')

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().replace(/\s+/g, '|')})$`, 'u')

const anyNumberOf = (words: string): RegExp => oneOf(words.trim().replace(/\s+|$/g, 's? '))

const FOREIGN = new RegExp(`(?:${FOREIGN_STEMS})(?:s|er)?(?![a-z])`, 'giu')
/** What `wordsOf` puts for any of them. */
const TRANSLATION = 'contrasena'
const PAIR = new RegExp(`(?:${SECRET_PAIR})(?=s?(?![a-z]))`, 'gi')
/** What `wordsOf` puts for any of those. */
const PAIRED = 'secretcode'
const PASSWORD =
  oneOf(`${TRANSLATION} .*pass(?:w|word|wd|wrd|phrase|code)s? .*pwd pswd? psw pword psk .*secret credential
  (?:api|access|secret|private|auth|app|license|master)keys? (?:api|access|auth|bot|refresh)tokens?
  (?:require|store|key|db|ssh|smtp|admin|root|user|ftp|mail|wifi|(?:my)?sql|pg|redis|ldap|vpn|proxy|sudo|new|old)pass
  (?:bind|root|db|admin)pw masterauth`)
/** These mean a secret in settings, and often something else in a sentence. */
const NEARLY = `secrets credentials creds? mnemonic auth authorization bearer pat salt pepper ${PAIRED}s? chave llave токен`
const WEAKER = oneOf(`${NEARLY} tokens? keys? pass pw sensitive securestring pin(?:code)? cle .*schlussel ключ`)
const NEARLY_SECRET = oneOf(NEARLY)
/** Before "key" or "token", these make it a secret. */
const GRANTING =
  oneOf(`api access private priv account auth oauth signing sign encryption encrypt decryption crypto master
  licen[sc]e client preshared shared subscription secret app application service admin jwt hmac aes webhook consumer
  refresh bearer bot deploy personal security verification github gitlab gh slack npm vault stripe openai wifi wpa wep
  recovery activation product`)
/** Before "key" or "token", these make it something else. */
const NOT_GRANTING = oneOf(`public pub publishable primary foreign sort partition cache idempotency gpg pgp host case
  page next continuation first second single multi render low high input output start end pad unk bos eos sep cls mask
  translation message label title name field row object routing topology storage group lookup unique index hot`)
/** Before any of them, these make it a remark on the secret, or an action. */
const REMARKING =
  oneOf(`is has use uses no not need needs require requires allow show hide enable disable skip with without
  invalid wrong bad missing incorrect expired empty forgot forgotten reset change enter ask prompt get fetch load find
  check validate min max num err error msg label lbl btn icon existing cannot public palabras? palavras? to must then`)
/** After any of them, these make it a fact about the secret. */
const ABOUT = anyNumberOf(`file(?:name)? path dir folder ur[il] endpoint address name id arn ref reference type kind
  label title text hint help placeholder prompt message msg error description field input header param parameter prefix
  suffix length len size count min max limit policy policies rule pattern regex chars format method mode algorithm encryption encoder
  hasher hashing rotation requirement complexity recovery protection storage security history tip option example strength expiry expiration expires age ttl timeout lifetime date at days changed? updated reset required
  enabled auth authentication provider manager store source env var variable command cmd location version index
  column attribute class icon page form button link status scope usage helper callback from primaria foranea publica archivo`)
/** After any of them, these only say which one it is. */
const WHICH =
  oneOf(`\\d+ prod production stage staging dev development test qa live local main primary secondary old new current previous default initial temp
  admin root user db value plain plaintext raw string str base base64 b64 hex data key hash confirm confirmation`)

/** `dbPassword2` and `DB_PASSWORD_2 (old)` give db, password and 2. */
export function wordsOf(name: string): string[] {
  const parted = name
    .replace(/\(.*/s, '')
    .replace(/Wi-?Fi/g, 'Wifi')
    .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1$3 $2$4')
    .replace(/(?:chave|llave|cl[eé])[ _-](?:de[ _-]|d')?api/gi, 'apikey')
    .replace(FOREIGN, ` ${TRANSLATION} `)
    .replace(PAIR, ` ${PAIRED}`)
    .replace(/^p\/w$/i, 'pw')
    .replace(/(pass|seed|recovery)[ _-](word|phrase)/gi, 'pass$2')
  return fold(parted).match(/\p{L}+|\d+/gu) ?? []
}

export const isSecretWord = (word: string): boolean => PASSWORD.test(word) || WEAKER.test(word)

export const saysWhich = (name: string): boolean => wordsOf(name).every((word) => WHICH.test(word))

/** `passwords` or `API_KEYS`, under which each entry is a secret. */
export const isPlural = (name: string): boolean => wordsOf(name).some(isSecretWord) && /[^s]s$/i.test(name)

/** What "key", "token", "salt" and their like mean depends on the word before, and on where the name is written. */
function weakMeaningOf(name: string, word: string, previous: string, dialect: Dialect): Meaning {
  if (word === 'pass' || word === 'pw') return 'secret'
  if (/^(?:key|token)s?$/.test(word) && GRANTING.test(previous)) return 'secret'
  const isVariable = /(?:^| )[A-Z\d_]+$/.test(name)
  // A lexer has tokens too, and a map has keys.
  if (word === 'token' && (dialect !== 'code' || name === 'TOKEN')) return 'secret'
  if (word === 'token') return previous ? 'maybe' : 'likely'
  if (word === 'key' && isVariable && dialect !== 'code')
    return previous && dialect === 'settings' ? 'secret' : 'likely'
  if (word === 'key') return previous && dialect === 'settings' ? 'likely' : 'maybe'
  const isOrdinaryWord = dialect === 'prose' && /(?:^| )(?:salt|pepper|pat|mnemonic|auth\w*|chave|llave)$/i.test(name)
  const isOrdinaryCode = dialect === 'code' && /^(?:auth|authorization|pat)$/.test(word)
  return NEARLY_SECRET.test(word) && !isOrdinaryCode && (isVariable || !isOrdinaryWord) ? 'likely' : 'maybe'
}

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
  // PASSWORD_ENCRYPTION_KEY and RESET_PASSWORD_TOKEN are secrets of their own, whatever they are about.
  const endsInAnother =
    words.slice(0, -1).some((each) => /^pass(?:word|wd)$/.test(each)) && isSecretWord(words.at(-1) ?? '')
  if (endsInAnother && (after.length > 0 || REMARKING.test(previous))) return dialect === 'code' ? 'maybe' : 'likely'
  if (ABOUT.test(after.at(-1) ?? '') || (!isStrong && NOT_GRANTING.test(previous))) return undefined
  if (REMARKING.test(previous) || ABOUT.test(after[0] ?? '')) return isStrong ? 'maybe' : undefined
  const mayGoOn = dialect !== 'code' || word === TRANSLATION || after[0] === 'for'
  if (isStrong) return after.length <= (mayGoOn ? 4 : 0) ? 'secret' : 'maybe'

  const meaning = weakMeaningOf(name, word, previous, dialect)
  if (after.length === 0) return meaning
  // TOKEN_GITHUB and API_KEY_STRIPE say whose it is.
  const saysWhose =
    after.length === 1 && dialect === 'settings' && (meaning === 'secret' || /^(?:chave|llave)$/.test(word))
  return saysWhose ? 'likely' : 'maybe'
}
