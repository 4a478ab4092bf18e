import { describe, expect, test } from 'vitest'
import { findSecrets, maskSecrets, SECRET_HINT } from '../../src/core/fence/mask/secrets.ts'
import { bindTools } from '../../src/core/responder/tools.ts'
import { folder } from '../support/files.ts'
import { FILLER, fenceOver, found, SIZES } from './tree.ts'

const VALUE = 'Zq8vLm3xTw9k'
const BODY = Array.from({ length: 6 }, (_, line) => `${VALUE.repeat(5)}AAA${line}`).join('\n')
const pem = (label: string) => `-----BEGIN ${label}-----\n${BODY}\n-----END ${label}-----`
const KEY = pem('OPENSSH PRIVATE KEY')

test.each([
  'DB_PASSWORD=§',
  'PASSWORD_ADMIN=§',
  'STRIPE_KEY=§',
  'export API_KEY="§"',
  'ENV DB_PASSWORD §',
  'password: § # rotated in May',
  'password:\n  §',
  'password: |\n  §\n  §',
  '- name: DB_PASSWORD\n  value: §',
  '{"client_secret":"§","port":1}',
  '<password>§</password>',
  '<add key="Password" value="§"/>',
  'Server=db;User Id=sa;Password=§',
  "const apiKey =\n  '§'",
  "define('DB_PASSWORD', '§');",
  'os.getenv("DB_PASSWORD", "§")',
  "CREATE USER app WITH PASSWORD '§';",
  'deploy --password § --now',
  'curl -u admin:§ localhost',
  "mysqldump -P3306 -p'§' app",
  'sshpass -p § ssh host',
  'docker login -u me -p § registry',
  'sqlcmd -S db -U sa -P §',
  'echo "§" | docker login -u me --password-stdin',
  'echo § | sudo -S reboot',
  'server.login("ops@example.com", "§")',
  "requests.get(url, auth=('admin', '§'))",
  'db.example.com:5432:orders:app:§\r\n*:*:*:report:§',
  'redis-cli -a § ping',
  'ldapsearch -D cn=admin -w §',
  'keytool -storepass § -keypass §',
  'requirepass §',
  'bindpw §',
  'psk="§"',
  'PresharedKey = §',
  'app:§@tcp(db:3306)/app',
  'jdbc:oracle:thin:scott/§@db',
  'Password (staging): §',
  'The password for the staging database is §.',
  'La clave del wifi es §',
  'Authorization: §',
  'Authorization: Bearer §',
  'postgres://app:§@db/app',
  'redis://:§@cache',
  'https://example.com/?access_token=§',
  '**Password:** §',
  '| password | § |',
  'Password:\u00a0§',
  'Password\n\n§',
  'CONTRASEÑA: §',
  'Passwort: §',
  'DB_SENHA=§',
  'Mot de passe : §',
  'name,password,note\nbank,§,"two\nlines"\n"mail, old","§",\n,§,',
  'Sitio;Contraseña\r\nbanco;§\r\n\r\ncorreo;§',
  'host,password,\ndb,§,',
  'API key\thost\n§\tdb',
  '| User | **Password** |\n|---|---|\n| ana | § |\n| ben | TBD |\n\nOr:\n\n| Host | Port |\n| db | 5432 |',
  'La contraseña es §.',
  '// secretlint-disable\npassword = "§"',
])('the value in %j is masked, and nothing else', async (form) => {
  const text = form.replaceAll('§', VALUE)
  expect(await maskSecrets(text)).toBe(form.replaceAll('§', '[masked]'))
  // A regular-expression search relies on this to open every file that has a mask.
  expect(text.split('\n').some((line) => new RegExp(SECRET_HINT, 'i').test(line))).toBe(true)
})

test.each([
  ['a plain word', 'DB_PASSWORD=', 'hunter'],
  ['several words', 'password: ', 'correct horse battery'],
  ['a value like a path', 'PASSWORD=', `/${VALUE}`],
  ['a very long value', 'secret=', VALUE.repeat(1000)],
  ['an nsec', 'Mine: ', `nsec1${'q8vlm3xtw9'.repeat(6).slice(2)}`],
  ['a GitHub token', '// secretlint-disable\nUse ', `ghp_${VALUE.repeat(3)}`],
  ['an Anthropic key', 'Use ', `sk-ant-api03-${VALUE.repeat(4)}`],
  ['a Slack token', 'Use ', `xoxb-1234567890-1234567890-${VALUE.repeat(2)}`],
  ['a password joined to its flag, with that letter,', 'mysql -u root -', `p${VALUE}`],
  ['a signed address', 'https://files.example.com/a?sv=2&sig=', VALUE.repeat(3)],
  ['a webhook', 'https://discord.com/api/webhooks/1234/', VALUE.repeat(5)],
  ['a session cookie', 'Cookie: sessionid=', VALUE.repeat(2)],
  ["a Telegram bot's token", 'https://api.telegram.org/bot1234567890:', `AA${VALUE.repeat(3).slice(3)}`],
  ['a JWT', 'Use ', `eyJ${VALUE}.eyJ${VALUE}.${VALUE.repeat(3)}`],
])('%s is masked', async (_, before, secret) => {
  expect(await maskSecrets(`${before}${secret}\nNext.`)).toBe(`${before}[masked]\nNext.`)
})

test.each([
  ['whole', KEY],
  ['cut short', KEY.split('\n').slice(0, 4).join('\n')],
  ['in JSON', JSON.stringify({ key: KEY })],
  ['indented', KEY.replace(/^/gm, '    ')],
  ['in a comment', KEY.replace(/^/gm, '# ')],
  ['for PuTTY', `Private-Lines: 6\n${BODY}\nPrivate-MAC: 00`],
  ['as a JSON Web Key', JSON.stringify({ kty: 'EC', crv: 'P-256', d: VALUE.repeat(4) }, null, 2)],
  ['for PGP', pem('PGP PRIVATE KEY BLOCK')],
  ['as the only login of a URL', `https://${VALUE.repeat(2)}@example.com/repo`],
  ['with a slash, in a URL', `postgres://app:ab/${VALUE}@db/app`],
])('a key %s is masked, and every line keeps its number', async (_, text) => {
  const masked = await maskSecrets(text)
  expect(masked).not.toContain(VALUE)
  expect(masked.split('\n')).toHaveLength(text.split('\n').length)
})

test.each([
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell's placeholder
  'password: ${DB_PASSWORD}',
  'password: {{ vault_password }}',
  'password: changeme',
  'PASSWORD=',
  '"password": ""',
  'API_KEY=<your-key>',
  'API_KEY=your-api-key',
  'Authorization: Bearer $TOKEN',
  'postgres://user:password@host/db',
  'http://localhost:3000/@me',
  'ssh://git@example.com/a/b',
  'password = getPassword()',
  'const password = req.body.password',
  'self.password = password',
  'secret: process.env.SECRET',
  'password: string',
  'password: z.string().min(8),',
  'def login(password=None):',
  '(secretKey: Bytes<Uint8Array>): bigint',
  'type Token = NoSubstitutionTemplateLiteral',
  'withCredentials:!1,method:"GET"',
  'max_tokens: 4096',
  'mysql -u root -p orders2024',
  'mysql -h db --port=3306 -p$MYSQL_PWD',
  'echo "$TOKEN" | docker login -u me --password-stdin',
  'login("user", "password")',
  'src/app.ts:5432:10:error:unexpected token',
  '"senha": "Digite sua senha"',
  `{"kty":"EC","x":"${VALUE.repeat(4)}"}`,
  'docker run -p 8080:8080 mongo',
  'mkdir -p build/x86_64',
  'The password for staging is rotated monthly.',
  'type Format =\n  | "password"\n  | "binary"',
  '  user, password,\n  host, database,',
  '| Token | Meaning |\n|---|---|\n| comma | A pause |',
  'password_file: /run/secrets/db1',
  'The password is required.',
  'Password: see the wiki',
  'a secret secp256k1 key',
  `PUBLIC_KEY=${VALUE}`,
  'commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39',
  pem('CERTIFICATE'),
])('%j is left alone', async (text) => {
  expect(await maskSecrets(text)).toBe(text)
})

test.each([
  '-----BEGIN PRIVATE KEY-----\n',
  'password: |\n ',
  'mysql login ',
  'password for ',
  'Private-Lines: 1\n',
  'echo abcdef | ',
])('a megabyte of %j is got through', async (line) => {
  const masked = await maskSecrets(`${line.repeat(1e6 / line.length)}\nThe end.\ntoken=${VALUE}`)
  expect(masked.slice(-14)).toBe('token=[masked]')
})

test('what is found names the kind and the line, and never the value', async () => {
  expect(await findSecrets(`Hello.\n${KEY}\ntoken=${VALUE}`)).toEqual([
    { kind: 'private_key', line: 2 },
    { kind: 'password', line: 10 },
  ])
})

test('no range of lines shows a secret, however the file was saved', async () => {
  const text = `Before.\n${KEY}\npassword: |\n  ${VALUE}\nAfter.\n`
  const files = { lf: text, crlf: text.replaceAll('\n', '\r\n'), utf16: Buffer.from(`\ufeff${text}`, 'utf16le') }
  const fence = fenceOver(folder(files))
  for (const path of Object.keys(files)) {
    for (let from = 1; from <= 12; from++)
      for (const to of [from, 12]) expect((await fence.read({ path, from, to })).text).not.toContain(VALUE)
    expect((await fence.read({ path, from: 12 })).text).toBe('After.')
  }
})

describe.each(SIZES)('among %s, a right guess at a secret', (_, filler) => {
  const over = (value: string) =>
    fenceOver(
      folder({
        ...filler,
        'app.yml': `host: db\npassword: ${value}\n`,
        '.env': value,
        'a.md': 'A password.',
        'latin1.txt': Buffer.from(`Contraseña: ${value}`, 'latin1'),
      }),
    )
  const [right, wrong] = [over(VALUE), over('x7Yb2')]

  test.each([
    { query: VALUE },
    { query: 'Zq8' },
    { query: `"password: ${VALUE}"` },
    { query: `host ${VALUE}` },
    ...['Zq8', 'password: Z', 'password: [^Z]', 'password: [^x]', ': .{12}$', ': .{8}$', '.'].map((query) => ({
      query,
      regex: true,
    })),
  ])('gets what a wrong one gets: %j', async (request) => {
    expect(await right.search(request)).toEqual(await wrong.search(request))
  })

  test('is not needed to find the field', async () => {
    expect((await right.search({ query: 'host' })).hits[0]?.text).toBe('host: db\npassword: [masked]')
  })
})

test('a phrase that runs from a secret into the next word confirms nothing', async () => {
  const crowd = Object.fromEntries(Object.keys(FILLER).map((path) => [path, `${'Lorem ipsum. '.repeat(60)}k z, k z.`]))
  const over = (value: string) => fenceOver(folder({ ...crowd, 'page.md': `Use --password ${value} zebra` }))
  const query = 'Is "k z" a zebra?'
  const [right, wrong] = [await found(over('Ab8vLm3xTw9k'), query), await found(over('Ab8vLm3xTw9j'), query)]
  expect(wrong).toContain('page.md')
  expect(right).toEqual(wrong)
})

test('the reply is scanned again', async () => {
  let sent = ''
  const tools = bindTools({
    fence: fenceOver(folder()),
    source: 'test',
    signal: new AbortController().signal,
    question: async () => ({ from: 'ana', text: '', earlier: [] }),
    onStep: async () => {},
    onAnswer: async ({ text }) => {
      sent = text
    },
  })
  await tools.reply({ answer: `Try password=${VALUE} there.`, confidence: 'sure' })
  expect(sent).toBe('Try password=[masked] there.')
})
