// Secrets that are known by their own shape, or by their place in an address or a command.
import { isGenerated, isMixed, isPlaceholder, type SecretKind, type Span } from './values.ts'

interface Shape {
  readonly kind: SecretKind
  /** The pattern is tried only on a text that matches this, ignoring case. It is valid for ripgrep too. */
  readonly hint: string
  /** Its group `value` is the secret. */
  readonly pattern: string
  readonly flags?: string
  readonly accepts?: (value: string) => boolean
}

/** Programs that take a password after a one-letter flag, up to where it starts. For mysql, `-p name` names a database. */
const FLAGS = [
  '(?:mysql|mariadb)[a-z-]{0,10} (?:[ -~]{0,120}? )?-p',
  '(?:sshpass|mongo(?:sh|dump|restore|export|import)?|sqlcmd|bcp|cqlsh|(?:docker|podman|az|oc|cf|registry) login|(?:un)?zip|ipmitool|mosquitto_[ps]ub) (?:[ -~]{0,120}? )?-[pP] ',
  '(?:7za?|(?:un)?rar) [aextl] (?:[ -~]{0,120}? )?-p',
  'redis-cli (?:[ -~]{0,120}? )?(?:-a|AUTH) ',
  'openssl (?:enc|aes|des)[a-z0-9-]{0,12} (?:[ -~]{0,120}? )?-k ',
  'smbclient [ -~]{1,120}?-U ?[!-~]{1,100}?%',
  'gh secret set [ -~]{1,120}? (?:--body|-b)[ =]',
  'net user [!-~]{1,100} ',
  'snmp-server community ',
  'ldap(?:search|add|modify|delete|whoami|passwd) (?:[ -~]{0,120}? )?-w ',
  'htpasswd -[a-z]{0,3}b[a-z]{0,3} [!-~]{1,200} [!-~]{1,100} ',
  'rabbitmqctl (?:add_user|change_password) [!-~]{1,100} ',
  ' -pass(?:in|out)? pass:',
  'net use [ -~]{1,120}?/user:[!-~]{1,100} ',
].join('|')
/** Addresses and headers that are themselves a login, up to where the secret part starts. */
const CAPABILITIES =
  'discord(?:app)?[.]com/api/webhooks/[0-9]+/|[?&](?:sig|X-Amz-Signature)=|[Cc]ookie: ?[A-Za-z_.-]{0,30}(?:sess|SESS|sid)[A-Za-z_]{0,10}='
/** What reads a password that is piped into it. */
const PIPED = '[|] ?(?:sudo -S|(?:sudo )?(?:chpasswd|passwd --stdin)|[ -~]{1,200}?--password-stdin)'
/** The private numbers of a JSON Web Key, up to where each starts. */
const WEB_KEY = `["'](?:d|p|q|dp|dq|qi|k)["']: ?["']`
/** What labels a user and a password together, as in "Login: admin / hunter2". */
const LOGIN_LABEL =
  '(?:login|credentials|creds|credenciales|(?:/|and|y|e|und) ?(?:password|pass|contraseña|senha|passwort))[*]{0,2}:'
const PREFIXES = 'sk-|[sr]k_live_|sk_test_|whsec_|AIza|ya29[.]|GOCSPX-|pypi-'
/** A word of a command line, in quotes or not. */
const ARGUMENT = String.raw`["']?(?<value>(?<=")[^"\n]{3,300}(?=")|(?<=')[^'\n]{3,300}(?=')|[^\s"'\x60-][^\s"'\x60]{2,300})`

const isNoExample = (value: string): boolean => !/^(?:pass(?:word|wd)?|pwd?|secret|token)$/i.test(value)

const SHAPES: readonly Shape[] = [
  {
    kind: 'private_key',
    hint: 'PRIVATE KEY',
    pattern: String.raw`-----? ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-----?(?<value>(?:(?!BEGIN )[^]){40,20000}?(?=-----? ?END )|(?:[\s"'+,>#*]{0,80}(?:\\[rn]){0,2}[A-Za-z0-9+/=]{16,10000}){1,400})`,
    accepts: (value) => /[A-Za-z0-9+/]{24}/.test(value),
  },
  {
    kind: 'private_key',
    hint: 'Private-Lines:',
    pattern: String.raw`Private-Lines: \d+\s+(?<value>(?:[A-Za-z0-9+/=]{4,100}\r?(?:\n|$)){1,200})`,
  },
  {
    kind: 'private_key',
    hint: `${WEB_KEY}[a-z0-9_-]{40}`,
    pattern: String.raw`${WEB_KEY}(?<value>[\w-]{40,4000})["']`,
    accepts: isGenerated,
  },
  {
    kind: 'private_key',
    hint: 'nsec1|AGE-SECRET-KEY-1',
    pattern: '(?<value>nsec1[02-9ac-hj-np-z]{58}|AGE-SECRET-KEY-1[0-9A-Z]{58})',
    flags: 'i',
  },
  {
    kind: 'token',
    hint: `(?:${PREFIXES})[a-z0-9_-]{20}|[.]eyJ`,
    pattern: String.raw`(?<![\w-])(?<value>(?:${PREFIXES})[\w-]{20,}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})`,
    accepts: (value) => isMixed(value) && /[a-zA-Z0-9]{16}/.test(value),
  },
  {
    kind: 'token',
    hint: '(?:Bearer|Basic) [a-z0-9_.~+/-]{8}|Authorization',
    pattern: String.raw`(?:Authorization["']?[:=,] ?["']?(?:Bearer|Basic|Token) |"Bearer (?=\w+")|\b(?:Bearer|Basic) (?=[\w.~+/-]{0,200}[\d=])(?=\S{16}))(?<value>[\w.~+/-]{6,}=*)`,
    accepts: (value) => !/token|credential|auth/i.test(value),
  },
  { kind: 'token', hint: '[0-9]:AA[a-z0-9_-]{33}', pattern: String.raw`\d{8}:(?<value>AA[\w-]{33})(?![\w-])` }, // Telegram
  {
    kind: 'token',
    hint: CAPABILITIES,
    pattern: String.raw`(?:${CAPABILITIES})(?<value>[\w%.+/=-]{16,4000})`,
    accepts: isMixed,
  },
  {
    kind: 'login',
    hint: '://[^ /@]*:[^ ]{1,300}@',
    pattern: String.raw`://[^\s/@:"'<>]{0,200}:(?<value>(?!\d+[/?#])[^\s/"'<>]{1,300})@(?=[\w[$\{])`,
    accepts: (value) => value.length > 1 && isNoExample(value),
  },
  {
    kind: 'login',
    hint: '://[a-z0-9_.:+/=#?-]{8,500}@',
    pattern: String.raw`://(?:[\w.-]{1,200}:(?!\d+/))?(?<value>(?<=:)[\w+/=#?-]{8,300}|[\w-]{16,300})@\w`,
    accepts: isGenerated,
  },
  {
    kind: 'login',
    hint: ' (?:-u|--user)[ =][^ ]+:',
    pattern: String.raw` (?:-u|--user)[ =]["']?[\w.@-]{1,200}:(?<value>[^\s"'\x60]{4,300})`,
    // `docker run -u` takes a user and a group in the same way.
    accepts: (value) => isNoExample(value) && !/^(?:\d{1,5}|root|group|node|nogroup|www-data|\\.*)$/.test(value),
  },
  {
    kind: 'login',
    hint: FLAGS,
    pattern: `(?:${FLAGS})${ARGUMENT}`,
    accepts: (value) => isNoExample(value) && !/^\d+:\d+$|^\/[a-z]+$/.test(value),
  },
  {
    kind: 'login',
    hint: LOGIN_LABEL,
    pattern: String.raw`${LOGIN_LABEL}[*]{0,2} \x60?[a-z][\w.@-]{0,100}(?:\x60? / \x60?|:)(?<value>[^\s\x60/:][^\s\x60]{3,200})\x60?\r?$`,
    flags: 'im',
    accepts: isNoExample,
  },
  { kind: 'login', hint: PIPED, pattern: `(?:echo|printf) (?:-n )?${ARGUMENT}["']? ?${PIPED}` },
  {
    kind: 'login',
    hint: 'identified |AsPlainText',
    pattern: String.raw`(?:\b(?:user|grant|role) [^;]{1,200}?identified (?:with \w+ )?by (?=["']|\w+;)|ConvertTo-SecureString (?:-String )?)${ARGUMENT}`,
    flags: 'i',
    accepts: isNoExample,
  },
  {
    kind: 'password',
    hint: '--from-literal',
    pattern: String.raw`--from-literal(?<=create secret [^]{1,600}?)[= ]["']?[\w.-]{1,100}=${ARGUMENT}`,
  },
  {
    kind: 'login',
    hint: 'btoa[(]',
    pattern: String.raw`btoa\(["'][\w.@-]{1,100}:(?<value>[^\s"']{4,300})["']\)`,
    accepts: isNoExample,
  },
  {
    kind: 'password',
    hint: '"[.]equals[(][a-z.]{0,40}(?:pass|pwd|secret)',
    pattern: String.raw`"(?<value>[^"\s]{4,300})"\.equals\([a-z.]{0,40}(?:password|pwd|secret)(?:\(\))?\)`,
    flags: 'i',
  },
  // A line of a PostgreSQL password file: host, port, database, user, password.
  {
    kind: 'login',
    hint: ':(?:543[0-9]|6432|[*]):',
    pattern: String.raw`^[ \t]{0,8}[\w.*-]{1,200}:(?:543\d|6432|\*):[\w*-]{1,63}:[\w.@*-]{1,63}:(?<value>\S{4,300})\r?$`,
    flags: 'm',
  },
  // What a QR code for a wireless network holds.
  {
    kind: 'password',
    hint: 'WIFI:[STP]:',
    pattern: String.raw`WIFI:(?:[STH]:[^;\n]{0,100};){0,3}P:(?<value>[^;\n]{4,100});`,
  },
  { kind: 'login', hint: '@tcp[(]', pattern: String.raw`\w:(?<value>[^\s:"']{4,300})@tcp\(`, accepts: isNoExample },
  {
    kind: 'login',
    hint: 'sqlplus |jdbc:oracle:',
    pattern: String.raw`(?:sqlplus (?:-\w+ )?|jdbc:oracle:\w+:)\w+/(?<value>[^\s@"']{4,300})`,
  },
]

export const SHAPE_HINT = SHAPES.map(({ hint }) => hint).join('|')

const COMPILED = SHAPES.map((shape) => ({
  ...shape,
  hint: new RegExp(shape.hint, 'i'),
  pattern: new RegExp(shape.pattern, `dg${shape.flags ?? ''}`),
}))

export function* shapeSpans(text: string): Generator<Span> {
  for (const { kind, hint, pattern, accepts } of COMPILED) {
    if (!hint.test(text)) continue
    for (const { groups, indices } of text.matchAll(pattern)) {
      const value = groups?.value ?? ''
      const [start = 0, end = 0] = indices?.groups?.value ?? []
      const isExample = kind !== 'private_key' && isPlaceholder(value.slice(0, 300))
      if (!isExample && (accepts?.(value) ?? true)) yield { kind, start, end }
    }
  }
}
