import { execFileSync } from 'node:child_process'
import { rgPath } from '@vscode/ripgrep'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { maskSecrets, SECRET_HINT } from '../../src/core/fence/mask/secrets.ts'
import { fenceOver } from '../fence/tree.ts'
import { folder } from '../support/files.ts'
import { FORMS, HARMLESS, NAMED_FORMS, NAMES } from './forms.ts'

const VALUES = ['Hs4kPq9zLm2Rw7', 'pumpkinladder', 'hunter2', 'Verano']
const SEED = 12

test.each(NAMED_FORMS)('in %j, the value of %j is masked under any name, however plain', async (file, form) => {
  for (const [index, name] of NAMES.entries()) {
    const named = form.replaceAll('¤', name)
    const masked = await maskSecrets(named.replaceAll('§', VALUES[index % VALUES.length]), file)
    expect(masked).toBe(named.replaceAll('§', '[masked]'))
  }
})

test.each(FORMS)('in %j, the value of %j is masked, however plain', async (file, form) => {
  for (const value of VALUES)
    expect(await maskSecrets(form.replaceAll('§', value), file)).toBe(form.replaceAll('§', '[masked]'))
})

test.each(HARMLESS)('in %j, %j is left alone', async (file, text) => {
  expect(await maskSecrets(text, file)).toBe(text)
})

test.each([
  ['a quote that never closes', 'a.csv', 'system,notes,password\nwiki,"main,first1\nmail,none,pumpkinladder'],
  ['a comma that should have been quoted', 'a.csv', 'system,notes,password\nwiki,main, site,pumpkinladder'],
  ['a second table', 'a.csv', 'host,port,zone\ndb,5432,west\n\nuser,password\nana,pumpkinladder'],
  ['a table on its side', 'a.csv', ',wiki,mail\nuser,ana,bo\npassword,first1,pumpkinladder'],
  [
    'a column for each place',
    'a.md',
    '| Setting | dev | live |\n|---|---|---|\n| DB_PASSWORD | none | pumpkinladder |',
  ],
  ['a number or a null in a row', 'a.json', '[["id","team","password"],[1,null,"pumpkinladder"]]'],
  ['a list of titles apart from its rows', 'a.json', '{"columns":["id","password"],"data":[[7,"pumpkinladder"]]}'],
  [
    'a dump that names its columns once',
    'a.sql',
    "CREATE TABLE `u` (\n  `id` int(11),\n  `password` varchar(60)\n);\nINSERT INTO `u` VALUES (1,'first1'),(2,'pumpkinladder');",
  ],
  ['a diff of a table', 'a.diff', '@@ -1,2 +1,2 @@\n user,password\n-ana,first1\n+ana,pumpkinladder'],
  ['a narrow space before the colon', 'a.txt', 'Mot de passe\u202f: pumpkinladder'],
  ['a value that goes on', 'a.properties', 'db.password=first\\\n  pumpkinladder'],
  ['a command that goes on', 'a.sh', 'deploy --password \\\n  pumpkinladder'],
  ['a string in two parts', 'a.java', 'password = "first" +\n  "pumpkinladder";'],
  ['a passphrase of small words', 'a.yml', 'password: "the pumpkinladder is in a shed"'],
])('%s hides no secret from the mask', async (_, file, text) => {
  expect(await maskSecrets(text, file)).not.toContain('pumpkinladder')
})

test('a generated secret is masked where the file repeats it with no name', async () => {
  const text = (value: string) => `password: ${value}\n\nType ${value} at the prompt.`
  expect(await maskSecrets(text(VALUES[0]))).toBe(text('[masked]'))
})

const SAVINGS = [
  (text: string) => text,
  (text: string) => `\ufeff${text.replace(/\r?\n/g, '\r\n')}`,
  (text: string) => text.replace(/\r?\n/g, '\r'),
  (text: string) => text.normalize('NFD'),
  (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
]

test('generated secrets never leave the fence, and ripgrep finds every file that has a mask', async () => {
  const secret = fc.oneof(
    fc.stringMatching(/^[b-w]{10,24}$/),
    fc.stringMatching(/^[A-Z][a-w0-9]{6,20}[0-9][!#]?[A-W]$/),
  )
  const cases = fc.sample(
    fc.tuple(fc.constantFrom(...NAMED_FORMS, ...FORMS), fc.constantFrom(...NAMES), secret, fc.constantFrom(...SAVINGS)),
    { seed: SEED, numRuns: 600 },
  )
  const files = cases.map(([[file, form], name, value, save], index) => ({
    path: `${index}-${file}`,
    value,
    saved: save(form.replaceAll('¤', name).replaceAll('§', value)),
  }))
  const dir = folder(Object.fromEntries(files.map(({ path, saved }) => [path, saved])))
  const fence = fenceOver(dir)
  for (const { path, value } of files) expect((await fence.read({ path })).text).not.toContain(value)

  const flags = ['--no-config', '--ignore-case', '--crlf', '--files-with-matches', `--regexp=${SECRET_HINT}`, '.']
  const hinted = execFileSync(rgPath, flags, { cwd: dir, encoding: 'utf8' }).trim().split(/\r?\n/)
  expect(hinted.map((path) => path.slice(2)).sort()).toEqual(files.map(({ path }) => path).sort())
})

test('whatever is pieced together from those forms, a text that the mask changes has a line that matches the hint', async () => {
  const pieces = [...NAMED_FORMS, ...FORMS].flatMap(([, form]) => form.split(/(?<=[\s=:(])/))
  const hint = new RegExp(SECRET_HINT, 'i')
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''))
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom(...NAMES, 'colour'), async (form, name) => {
      const written = form.replaceAll('¤', name).replaceAll('§', VALUES[0])
      const masked = await maskSecrets(written)
      expect(masked.split('\n')).toHaveLength(written.split('\n').length)
      if (masked !== written) expect(written.split('\n').some((line) => hint.test(line))).toBe(true)
    }),
    { seed: SEED, numRuns: 1000 },
  )
})
