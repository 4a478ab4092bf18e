// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are other languages' placeholders
import { gzipSync, strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { screenOutgoing } from '../../src/core/fence/mask/outgoing.ts'
import { maskSecrets, SECRET_HINT } from '../../src/core/fence/mask/secrets.ts'
import { FILLER, fenceOver } from '../fence/tree.ts'
import { folder } from '../support/files.ts'

const HINT = new RegExp(SECRET_HINT, 'i')

/** `§` is the secret. */
const WORDINGS = [
  ['a.txt', 'system, user, password, notes, owner\nwiki, shop, §, rotated yearly, ana'],
  ['a.txt', 'System, User, Password (current), Notes\nwiki, shop, §, rotated yearly'],
  ['a.md', '| Box | Notes |\n|---|---|\n| wiki | the password is § |'],
  ['a.md', '    Box,User,Password\n    wiki,ana,§'],
  ['a.txt', 'Here is your password: §. Please change it.'],
  ['a.txt', 'The password (case sensitive) is § on both servers.'],
  ['a.txt', 'ŞİFRE: §'],
  ['a.txt', 'WIFI:S:Office;T:WPA;P:§;;'],
  ['a.js', 'const password = /* prod */ "§"'],
  ['a.js', "password: /* rotate */ '§',"],
  ['a.js', 'const password = // prod\n  "§"'],
  ['a.js', 'const password /* prod */ = "§"'],
  ['a.py', 'PASSWORD = (  # prod\n    "§"\n)'],
  ['a.json', '{"password": /* prod */ "§"}'],
  ['a.json', '{"password": // prod\n "§"}'],
  ['a.yml', 'password: # prod\n  §'],
  ['a.xml', '<password><!-- prod -->§</password>'],
  ['a.java', 'connect(url, user, /* password= */ "§");'],
  ['a.java', 'open(url, /* password */ "§");'],
  ['a.java', 'getConnection(url, // the db\n "shop", // user\n "§");'],
  ['a.js', 'const x = "§" // password'],
  ['a.js', 'const x = "§"; // the admin password'],
  ['a.yml', 'auth: §'],
  ['a.yml', 'salt: §'],
  ['a.yml', 'credentials: §'],
  ['a.yml', 'credentials: admin:§'],
  ['a.yml', 'secrets: §'],
  ['a.yml', 'mailgun_key: §'],
  ['a.yml', 'db_auth: §'],
  ['a.yml', 'basic_auth: admin:§'],
  ['a.yml', 'db_credentials: §'],
  ['a.yml', 'creds: §'],
  ['a.yml', 'hash_salt: §'],
  ['a.yml', 'access_code: §'],
  ['a.yml', 'recovery_code: §'],
  ['a.yml', 'backup_codes:\n  - §'],
  ['a.yml', 'pswd: §'],
  ['a.yml', 'ftppass: §'],
  ['a.env', 'GITHUB_PAT=§'],
  ['a.env', 'TOKEN_GITHUB=§'],
  ['a.env', 'PASSWORD_RESET_SECRET=§'],
  ['a.env', 'RESET_PASSWORD_TOKEN=§'],
  ['a.sh', 'export MAILGUN_KEY="§"'],
  ['a.sh', '7z a -p§ x.7z'],
  ['a.py', 'token = "§"'],
  ['a.py', 'credentials = ("admin", "§")'],
  ['a.py', 'creds = ("admin", "§")'],
  ['a.py', 'PASSWORDS = {"ana": "§", "bo": "other"}'],
  ['a.py', 'PASSWORDS = {\n  "ana": "first1",\n  "bo": "§",\n}'],
  ['a.py', 'PASSWORD = "other" if dev else "§"'],
  ['a.py', '# The password is §'],
  ['a.py', 'driver.find_element(By.ID, "password").send_keys("§")'],
  ['a.py', 'if "§" == password: pass'],
  ['a.js', "const token = '§'"],
  ['a.kt', 'mapOf("password" to "§")'],
  ['a.cpp', 'const char *password = R"(§)";'],
  ['a.rb', 'password = %q(§)'],
  ['a.sql', "INSERT INTO settings (name, value) VALUES ('smtp_password', '§');"],
  ['a.sql', "INSERT INTO settings VALUES (1, 'smtp_password', '§', 0);"],
  ['a.sql', "INSERT INTO users (name, password) VALUES\n -- admins\n ('a', '§');"],
  ['a.sql', "INSERT INTO users (name, password) VALUES ('a', 'first1'), -- one\n ('b', '§');"],
  ['a.sql', "UPDATE settings SET value = '§' WHERE name = 'smtp_password';"],
  ['a.conf', 'password § # prod'],
  ['a.ini', '[credentials]\nana = §'],
  ['a.ini', '[passwords]\nana: §'],
  ['a.toml', 'passwords = { ana = "§" }'],
  ['a.tf', 'secrets = {\n db = "§"\n}'],
  ['a.xml', '<dl><dt>Password</dt><dd>§</dd></dl>'],
  ['a.md', 'The password is §.'],
  ['a.md', 'The password is §'],
  ['a.md', 'the wifi password is § and the door is open.'],
  ['a.md', 'The admin password is now §, so update it.'],
  ['a.md', "My password's §"],
  ['a.md', 'The new password will be §.'],
  ['a.md', 'The password has been changed to §.'],
  ['a.md', 'I changed the password to §.'],
  ['a.md', 'The password is currently §.'],
  ['a.md', 'The password is still §.'],
  ['a.md', 'The password is just §'],
  ['a.md', 'Log in as admin with the password § and go on.'],
  ['a.md', 'Use § as the password.'],
  ['a.md', 'Use "§" as the password.'],
  ['a.md', 'The password is:\n\n    §'],
  ['a.md', 'The password is\n§.'],
  ['a.md', 'The password is **§**.'],
  ['a.md', 'La contraseña es §.'],
  ['a.md', 'Das Passwort lautet §.'],
  ['a.md', '密码是§'],
  ['a.md', '密码是§。'],
  ['a.md', 'Password - §'],
  ['a.md', 'Password: § (expires in May)'],
  ['a.md', 'Password: §, ask Ana for more'],
  ['a.md', 'User: admin / Password: § / Host: db'],
  ['a.md', 'Username / password: admin / §'],
  ['a.md', 'Usuario y contraseña: admin / §'],
  ['a.md', 'Login: admin / §'],
  ['a.md', 'Credentials: admin / §'],
  ['a.md', '## Passwords\n\n- wiki: §\n- mail: other'],
  ['a.md', 'Passwords:\n- wiki: §'],
  ['a.md', 'Passwords:\nwiki: §\nmail: other'],
  ['a.md', 'Password #2: §'],
  ['a.md', 'Password staging: §'],
  ['a.md', 'System | Password\n--- | ---\nwiki | §'],
  ['a.md', '||System||Password||\n|wiki|§|'],
  ['a.md', '| Service | Credentials |\n|---|---|\n| mail | admin / § |'],
  ['a.txt', 'user:password\nana:§\nbo:other'],
  ['a.csv', 'user:password\nana:§'],
  ['a.csv', 'a,b,notes\n1,2,the password is §'],
  ['a.json', '{"credentials": {"ana": "§"}}'],
  ['a.json', '{"secrets": {"db": "§"}}'],
  ['a.json', '{"passwords": {"prod": {"db": "§"}}}'],
  ['a.yml', 'secrets:\n  db: §'],
  ['a.yml', 'password:\n  prod: §\n  dev: other'],
  ['a.yml', "password: {{ x | default('§') }}"],
  ['a.yml', "password: \"{{ lookup('env','X') | default('§') }}\""],
  ['a.yml', 'password: ${X:§}'],
  ['a.yml', 'password: ${X:-§}'],
]

const HARMLESS = [
  ['a.md', 'The password is required.'],
  ['a.md', 'The password is wrong.'],
  ['a.md', 'The password is case-sensitive.'],
  ['a.md', 'The password is optional and can be left out.'],
  ['a.md', 'The token is valid for one hour.'],
  ['a.md', 'Make sure your password is strong.'],
  ['a.md', 'The secret is shared.'],
  ['a.md', 'The key is important.'],
  ['a.md', 'Your password has been changed.'],
  ['a.md', 'Send the password to Ana.'],
  ['a.md', 'Log in with your password and press Enter.'],
  ['a.md', 'What is the password?'],
  ['a.md', 'La contraseña es obligatoria.'],
  ['a.md', 'Das Passwort ist falsch.'],
  ['a.md', 'A senha é inválida.'],
  ['a.md', 'Password managers'],
  ['a.md', 'Password policy: strict'],
  ['a.md', '## Passwords\n\n- Use a manager.\n- Length: twelve or more'],
  ['a.md', 'Salt: two teaspoons\nPepper: black'],
  ['a.yml', 'key: name'],
  ['a.yml', 'auth: ldap'],
  ['a.yml', 'auth: oauth2'],
  ['a.yml', 'credentials: include'],
  ['a.yml', 'secrets: inherit'],
  ['a.yml', 'sort_key: created'],
  ['a.yml', 'cache:\n  key: modules'],
  ['a.yml', 'translation_key: greeting'],
  ['a.yml', 'password: $DB_PASSWORD'],
  ['a.yml', 'password: $db_password'],
  ['a.yml', 'password: $password'],
  ['a.yml', 'password: $dbPassword'],
  ['a.yml', 'secrets:\n  db_password:\n    file: ./db.txt\n    external: true'],
  ['a.yml', 'credentials:\n  username: ana\n  region: west'],
  ['a.yml', 'password:\n  type: string\n  widget: masked\n  example: x'],
  ['a.sh', 'PASSWORD=$pass1'],
  ['a.sh', 'PASSWORD="$other"'],
  ['a.js', "const token = 'keyword'"],
  ['a.js', "const STORAGE_KEY = 'theme'"],
  ['a.js', "const key = 'name'"],
  ['a.js', "const credentials = { user: 'ana', mode: 'cors' }"],
  ['a.js', 'const id = "login" // password form'],
  ['a.json', '{"password": {"label": "Password", "error": "Too short", "weak": "Weak"}}'],
  [
    'a.json',
    '{"node_modules/js-tokens": {"version": "4.0.0", "integrity": "sha512-RdJUflcE3cUzKiMqQgsCu06FPu9UdIJO0beYbPhHN4k6apgJtifcoCtT9bcxOpYBtpD2kCM6Sbzg4CausW/PKQ==", "license": "MIT"}}',
  ],
  ['a.json', '{"node_modules/x/credentials": {"version": "4.0.0", "license": "MIT"}}'],
  ['a.js', "extractFieldFromWwwAuth(res, 'scope')"],
  ['a.md', 'of a secret "master" key, it should be guarded'],
  ['a.md', 'get privateKey(): Uint8Array | null;\nget publicKey(): Uint8Array | null;'],
  ['a.ts', "* passwordHash: 'hide',"],
  ['a.md', 'Make sure the password is long enough.'],
  ['a.md', 'The password is never logged.'],
  ['a.md', 'I think the password is expired.'],
  ['a.md', 'The secret is base64.'],
  ['a.md', 'The password is `undefined`.'],
  ['a.md', 'It fails when the password is absent.'],
  ['a.md', 'The client secret is sensitive.'],
  ['a.md', 'Reset your password to continue.'],
  ['a.md', 'Please update the password to match the policy.'],
  ['a.md', 'Use the token as the password.'],
  ['a.md', 'Enter your username and password below.'],
  ['a.md', 'It needs a username and password combination.'],
  ['a.md', 'Check the user and password first.'],
  ['a.md', 'Password authentication: enabled'],
  ['a.md', '## Secrets\n\nOwner: platform\nStatus: draft'],
  ['a.md', '- password - string'],
  ['a.md', 'Login: 10:30am'],
  ['a.md', 'token: expired, refreshing'],
  ['a.log', '2026-01-01 auth: failed'],
  ['a.log', '2026-01-01 auth=success user=ana'],
  ['a.log', '2026-01-01 cache_key=homepage hit'],
  ['a.json', '{"auth": "Authentication", "credentials": "Credentials", "salt": "Salt"}'],
  ['a.json', '{"dependencies": {"next-auth": "^4.0.0", "basic-auth": "2.0.1"}}'],
  ['a.yml', 'ssh_key: ~/.ssh/id_rsa'],
  ['a.yml', 'secrets:\n  - source: db\n    target: other'],
  ['a.tf', 'backend "s3" {\n key = "state"\n}'],
  ['secrets.txt', 'Remember to rotate these.'],
  ['a.sh', 'net user bob /delete'],
  ['a.md', '| Matcher type | Condition to pass |\n|---|---|\n| `string` | Exact match against string |'],
  ['a.txt', 'apt\tadduser\t3.134\napt\tbase-passwd\t3.6.1\napt\tbash\t5.2.15'],
  [
    'a.md',
    'There are cases where tests fail, and then pass\nwhen it is added, so be cautious, above all\nin streams, always',
  ],
]

test.each(WORDINGS)('in %j, the value in %j is masked, however plain', async (file, form) => {
  for (const value of ['Hs4kPq9zLm2Rw7', 'sunshine', 'hunter2']) {
    const text = form.replaceAll('§', value)
    for (const lineEnd of ['\n', '\r\n', '\r'])
      expect(await maskSecrets(text.replaceAll('\n', lineEnd), file)).not.toContain(value)
    expect(text.split('\n').some((line) => HINT.test(line))).toBe(true)
  }
})

test.each(HARMLESS)('in %j, %j is left alone', async (file, text) => {
  expect(await maskSecrets(text, file)).toBe(text)
})

test.each(['$uper5ecret', '$uperSecret1x', '$unshine', 'Summer(2024)'])('%s is a literal', async (value) => {
  expect(await maskSecrets(`password: ${value}`, 'a.yml')).toBe('password: [masked]')
  expect(await maskSecrets(`PASSWORD='${value}'`, 'a.sh')).toBe("PASSWORD='[masked]'")
})

// An asker's attachment is masked too, so none may take for ever.
test.each([
  ['a run of comments', 'a.sql', `INSERT INTO users (name, password) ${'/**/'.repeat(500)} x;`],
  ['keys inside keys', 'a.yml', `token: none\nb: ${'{'.repeat(60)}a${'}'.repeat(60)}`],
  ['a run of empty lines', 'a.txt', `token: none${'\n'.repeat(100_000)} x`],
])('%s is got through', async (_, file, text) => {
  expect(await maskSecrets(`${text}\npassword: sunshine`, file)).not.toContain('sunshine')
})

test.each([
  ['project.zip', zipSync({ 'app/.env': strToU8('DB_PASSWORD=sunshine\n') })],
  ['settings.yml.gz', gzipSync(strToU8('password: sunshine\n'))],
])('a secret inside %s is not sent', async (name, bytes) => {
  const refusal = { code: 'holds_secret', details: { place: name } }
  await expect(screenOutgoing({ files: [{ name, bytes }] }, { maskSecrets: true })).rejects.toMatchObject(refusal)
})

test('an archive with no secret is sent as it is, and so is a damaged one', async () => {
  const bytes = zipSync({ 'notes.md': strToU8('Nothing to hide.') })
  const files = [bytes, bytes.subarray(0, 40), gzipSync(bytes).subarray(0, 30)].map((each) => ({
    name: 'a.zip',
    bytes: each,
  }))
  expect((await screenOutgoing({ files })).files).toEqual(files)
})

test('a file that is named for its secret is masked, and a search confirms no guess at it', async () => {
  const over = (value: string) =>
    fenceOver(folder({ ...FILLER, 'db_password.txt': `${value}\n`, 'passwords.txt': `wiki: ${value}\n` }))
  const [right, wrong] = [over('sunshine'), over('moonbeam')]
  expect((await right.read({ path: 'db_password.txt' })).text).toBe('[masked]')
  expect((await right.read({ path: 'passwords.txt' })).text).toBe('wiki: [masked]')
  for (const query of ['sunshine', '^wiki: [^s]', '^[^sw].{7}$'])
    expect(await right.search({ query, regex: true })).toEqual(await wrong.search({ query, regex: true }))
})
