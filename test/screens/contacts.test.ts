import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { getSetting } from '../../src/core/api/home.ts'
import { readWholeFile } from '../../src/core/api/scopes.ts'
import { findContact, listContacts } from '../../src/core/contacts/contacts.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { listScopes, readScope } from '../../src/core/scopes/scopes.ts'
import { setLanguage } from '../../src/i18n/catalogue.ts'
import { folder } from '../support/files.ts'
import { befriend, introduce, person } from '../support/people.ts'
import { fillTickets } from './history.ts'
import { owner } from './owner.ts'
import { dashboard, ENTER, ESC, TAB } from './screen.ts'

async function onAna() {
  const { home, shared } = await owner()
  const ana = await person('ana')
  await introduce(ana, home)
  const screen = await dashboard(home)
  await screen.press('1', `They may ask you, and read: Scope "default" ${shared}`)
  return { home, shared, ana, screen }
}

test('x revokes, after naming the person and the consequence', async () => {
  const { home, screen } = await onAna()
  await screen.press('x', /ana \(\w{8}\) could no longer ask you, and their open tickets would end now/)
  await screen.press('y', /ana +I revoked/)
  expect((await findContact(home.store, 'ana')).asksMe).toBe('revoked')
  expect(screen.text()).not.toContain('x revoke')
})

test('c refuses a wrong link and my own, and takes one that was wrapped over lines', async () => {
  const [home, ana] = [await person('olga'), await person('ana')]
  const screen = await dashboard(home)
  await screen.sees('No one yet. Press c')
  await screen.press('c', 'Paste the link')
  await screen.enter('hello', /› hello ✗/)
  await screen.enter((await whoami(home)).link, /✗.* own/)
  await screen.enter(`"${(await whoami(ana)).link.replace(/.{40}/g, '$&\r\n')}"\n`, 'What will you call them?')
  await screen.enter('Ana', 'Add a note')
  await screen.enter('', `Tell them that your id is ${home.keys.pubkey.slice(0, 8)}`)
  await screen.press('1', `${home.keys.pubkey.slice(0, 8)}: they check it before they approve`)
  await screen.sees('Ana awaiting their approval')
})

test('l shows my link with its QR code, or says how large a window that needs', async () => {
  const home = await person('olga')
  const screen = await dashboard(home)
  await screen.press('l', (await whoami(home)).link)
  expect((await import('clipboardy')).default.write).toHaveBeenCalledWith((await whoami(home)).link)
  expect(screen.frame()).toMatch(/█ █▀▀▀█ █/)
  await screen.press(ESC, 'q quit')
  screen.stage.size.set({ columns: 80, rows: 20 })
  await screen.press('l', /Its QR code needs a window of \d+ columns/)
  screen.stage.size.set({ columns: 80, rows: 25 })
  await screen.press('c', /My link ━+ █▀▀▀▀▀▀▀█/)
})

test('a contact is put under review, renamed, untrusted and removed', async () => {
  const { home, ana, screen } = await onAna()
  await befriend(home, ana)
  await screen.sees('You are peers')
  const edit = async (label: string, then: string) => {
    await screen.press('e', 'Remove the contact')
    await screen.pick(label, then)
  }
  await edit('Review each', 'You review each answer')
  await edit('Change my name', '› ana')
  await screen.enter('', '✗ A name needs')
  await screen.enter('Anita', 'Anita asks me')
  await edit('Stop being peers', 'no longer reach your agents')
  await screen.press('y', 'Anita is no longer a peer')
  expect(await findContact(home.store, 'anita')).toMatchObject({ review: true, peer: false })
  await edit('Remove the contact', 'Remove Anita?')
  await screen.press('y', 'No one yet')
  expect(await listContacts(home.store)).toEqual([])
})

test('b browses exactly what a contact can read, and an exclusion there closes the fence', async () => {
  const { home, screen } = await onAna()
  await screen.press('b', /What ana can read.*2 open, 1 withheld.*private\/ ✗ \.env in the vault deploy\.md/)
  await screen.pick('deploy.md', 'Staging is deployed every Tuesday')
  expect(screen.text()).not.toContain('hunter2')
  await screen.press(ESC, 'What ana can read')
  await screen.press('/', 'Words or a question')
  await screen.enter('bonus', '▸ private/salaries.md:1-3')
  await screen.press(ENTER, '3 The bonus is paid in March')
  for (const back of ['Search: bonus', '› bonus', 'What ana can read']) await screen.press(ESC, back)
  await screen.pick('private/', 'salaries.md')
  await screen.pick('Exclude this folder', 'private closes at once')
  await screen.press('y', '✗ private/ excluded from the scope')
  const read = readWholeFile(home, await readScope(home.store, 'default'), 'private/salaries.md')
  await expect(read).rejects.toMatchObject({ code: 'not_found' })
})

test('a new scope is made from a completed path, after its warnings, and given to a contact', async () => {
  const { home, screen } = await onAna()
  const root = folder({ 'Año nuevo/.git/HEAD': '', 'Año nuevo/a.md': '' })
  await screen.press('e', 'Remove the contact')
  await screen.pick('Choose their scope', 'Scope for ana')
  await screen.pick('+ New scope', 'Give it a short name')
  await screen.enter('plans', 'What do you want to share?')
  await screen.pick('One folder', 'Which folder?')
  await screen.enter(join(root, 'nowhere'), 'There is no folder')
  await screen.enter('~', 'is your personal folder')
  expect(screen.text()).not.toContain('--personal-folder')
  await screen.enter(join(root, 'ano'), 'There is no folder')
  await screen.press(TAB, 'Año nuevo')
  await screen.press(ENTER, /Share it anyway\?.*a git repository/)
  await screen.press('y', 'ana will be able to read this')
  expect((await findContact(home.store, 'ana')).scope).toBe('default')
  await screen.press('y', 'ana now has the scope "plans"')
  expect((await readScope(home.store, 'plans'))?.folders).toEqual([join(root, 'Año nuevo')])
})

test('s adds and drops folders and exclusions, and removes a scope', async () => {
  const { home, shared, screen } = await onAna()
  const other = folder({ 'a b/c.md': '' })
  const scope = () => readScope(home.store, 'default')
  await screen.press('s', 'What I share')
  await screen.pick('default', 'Given to ana')
  await screen.pick('Exclude files', 'or a pattern')
  await screen.enter('*.csv', /except \*\.csv.*\*\.csv: closes nothing/)
  await screen.pick('Add a folder', 'What do you want to share?')
  await screen.pick('One folder', 'Which folder?')
  await screen.enter(join(other, process.platform === 'win32' ? 'a b' : 'a\\ b '), /ana will be able to read: - \S+a b/)
  expect((await scope())?.folders).toEqual([shared])
  await screen.press('y', 'Given to ana')
  expect(await scope()).toMatchObject({ folders: [shared, join(other, 'a b')], exclude: ['*.csv'] })
  await screen.pick('Stop sharing a folder', '┏ Stop sharing')
  await screen.pick(shared, 'Given to ana')
  await screen.pick('Undo an exclusion', '┏ Undo')
  await screen.pick('*.csv', 'ana will be able to read: - whatever the exclusion *.csv closes now')
  await screen.press('y', 'Given to ana')
  expect(await scope()).toMatchObject({ folders: [join(other, 'a b')], exclude: [] })
  await screen.pick('Remove the scope', 'Questions from ana will wait')
  await screen.press('y', 'What I share')
  expect(await listScopes(home.store)).toEqual([])
})

test.each([
  ['en', 'My whole', 'Still readable', 'CONFIRM'],
  ['es', 'Toda mi', 'Se podrán leer', 'CONFIRMAR'],
] as const)(
  'in %s, the personal folder is shared only after the typed word',
  async (language, option, notice, word) => {
    setLanguage(language)
    const home = await person('olga')
    const screen = await dashboard(home, { columns: 80, rows: 24 })
    await screen.press('s')
    await screen.pick(option, new RegExp(`${notice}.* ${word} `))
    await screen.enter('y', '✗')
    expect(await listScopes(home.store)).toEqual([])
    await screen.enter(word, /default/)
    expect(await listScopes(home.store)).toMatchObject([{ personal: true, folders: [process.env.HOME] }])
  },
)

test("a scope's page says what each exclusion closes and what cannot be read, and sets a ref and history", async () => {
  const { home, shared, screen } = await onAna()
  home.env.PATH = process.env.PATH
  writeFileSync(join(shared, 'broken.pdf'), '%PDF-1.7 and no more')
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=o', '-c', 'user.email=o@example.com', ...args], { cwd: shared })
  for (const command of ['init -qb main', 'add deploy.md private broken.pdf', 'commit -qm start'])
    git(...command.split(' '))
  await screen.press('s')
  await screen.pick('default', /these cannot be read: - broken\.pdf/)
  await screen.pick('Exclude files', 'or a pattern')
  await screen.enter('private', /- private: 1 file/)
  await screen.pick('Choose a branch', '▸ Whatever is in the folder')
  await screen.pick('Only what is on main', /lines since deleted.*▸ No history/)
  await screen.pick('Only since a date', 'From which day?')
  await screen.enter('someday', '› someday ✗')
  await screen.enter('2020-01-31', /ana will be able to read:.*the history of \S+ on main since 2020-01-31/)
  expect((await readScope(home.store, 'default'))?.pins).toBeUndefined()
  await screen.press('y', 'is shared as it is on main')
  expect((await readScope(home.store, 'default'))?.pins).toMatchObject([
    { ref: 'refs/heads/main', files: 'ref', history: true },
  ])
})

test('u shows what each contact has cost, and sets budgets', async () => {
  const { home, screen } = await onAna()
  await fillTickets(home, 3)
  await home.store.transaction((tx) =>
    tx.run(
      'UPDATE tickets SET usage = ?',
      JSON.stringify({ engine: 'claude', inputTokens: 900, outputTokens: 100, costUsd: 0.5 }),
    ),
  )
  await screen.press('u', 'ana 3 3000 ~US$1.50')
  await screen.press('b', 'Whose budget?')
  await screen.pick('ana', 'Questions at once')
  await screen.pick('Tokens a day', 'no limit of their own')
  await screen.enter('lots', '› lots ✗')
  await screen.enter('5000', 'Usage in the last 30 days')
  await screen.press('b', 'Whose budget?')
  await screen.pick('Everyone', 'for all together')
  await screen.pick('Tokens a day', '› 0')
  await screen.enter('90000', 'Usage in the last 30 days')
  expect([(await findContact(home.store, 'ana')).tokensDaily, await getSetting(home, 'tokens-daily')]).toEqual([
    5000, 90_000,
  ])
})
