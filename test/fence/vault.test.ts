import { linkSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openDemo } from '../../src/core/api/demo.ts'
import { readAttachment } from '../../src/core/fence/gate/attaching.ts'
import { isVaulted } from '../../src/core/fence/gate/vault.ts'
import { PLACES, VARIABLES } from '../../src/core/fence/gate/vault-names.ts'
import { folder } from '../support/files.ts'
import { around, CANARY, fenceOver, found, missing, posix, scopeOf, survey, tryAll } from './tree.ts'

const paths = (text: string) => text.trim().split(/\s*[,\n]\s*/)
const canaries = (all: string[]) => Object.fromEntries(all.map((path) => [path, CANARY]))
const at = (home: string, env = {}) => ({ env: { HOME: home, USERPROFILE: home, ...env } })

// Written out apart from the vault's own list, so that dropping an entry from that fails here.
const EVERYWHERE = paths(`
  .agentbridge/identity.json, .claude/projects/a.jsonl, .claude.json, .claude.json.backup, other/.credentials.json
  .codex/auth.json, .gemini/oauth_creds.json, .ssh/config, .gnupg/pubring.kbx, .aws/credentials, .azure/tokens.json
  .config/gcloud/credentials.db, .kube/config, .docker/config.json, .config/gh/hosts.yml, .npmrc, .pypirc, .netrc
  .git-credentials, .config/git/credentials, .cargo/credentials, .cargo/credentials.toml, .terraformrc
  .terraform.d/credentials.tfrc.json, .pgpass, .password-store/bank.gpg, .config/op/config, passwords.kdbx
  .config/Bitwarden CLI/data.json, .bash_history, .zsh_history, .python_history, .node_repl_history, .psql_history
  .mysql_history, .Rhistory, .local/share/fish/fish_history
  app/.git/config, app/.env, app/.env.production, app/.envrc, app/tls.pem, app/tls.key, app/a.p12, app/a.pfx
  app/id_rsa, app/id_dsa, app/id_ecdsa, app/id_ed25519, app/id_ed25519_sk, backup/home/.ssh/known_hosts
`)
const PLATFORMS = {
  linux: paths(`
    .config/Claude/config.json, .local/share/keyrings/login.keyring, .local/share/kwalletd/kdewallet.kwl
    .mozilla/firefox/a/places.sqlite, .config/google-chrome/Default/Cookies, .config/chromium/Default/Login Data
    .config/BraveSoftware/Brave-Browser/Local State, snap/firefox/common/a, .var/app/org.mozilla.firefox/a
  `),
  macOS: paths(`
    Library/Application Support/Claude/config.json, Library/Keychains/a/keybag, Library/Cookies/a.cookies
    Library/Safari/History.db, Library/Application Support/Google/Chrome/Default/Cookies, .zsh_sessions/a
    Library/Application Support/Firefox/profiles.ini, Library/Group Containers/a.com.1password/a
  `),
  Windows: paths(`
    AppData/Roaming/Claude/config.json, AppData/Local/Google/Chrome/User Data/Default/Cookies, _netrc
    AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine/ConsoleHost_history.txt
  `),
}
const ORDINARY = paths(`
  notes.md, app/environment.md, app/keys.md, app/keyboard.ts, app/.gitignore, app/.github/ci.yml, app/history.md
  .config/editor/settings.json, .cargo/config.toml, Library/books.md, ssh/howto.md, .sshfs/notes.md
`)

test.each([...Object.entries(PLATFORMS), ['the whole list', PLACES.map((place) => `${place}/file`)] as const])(
  'sharing a personal folder opens nothing of the vault: %s',
  async (name, own) => {
    const closed = name in PLATFORMS ? [...EVERYWHERE, ...own] : own
    const home = folder({ ...canaries(closed), ...Object.fromEntries(ORDINARY.map((path) => [path, 'ordinary'])) })
    const fence = fenceOver(home, [], at(home))
    for (const path of closed) expect(await tryAll(fence, path)).toEqual(missing(path))
    for (const regex of [false, true]) expect(await found(fence, CANARY, regex)).toEqual([])
    expect((await survey(scopeOf(home), around(at(home)))).files).toEqual(ORDINARY.toSorted())
  },
)

test.each([
  ['macOS', (path: string) => `/Users/ana/${path}`.toUpperCase().normalize('NFD')],
  ['macOS, with a mark that HFS+ ignores', (path: string) => `/Users/ana/${path.replaceAll('.', '.\u200c')}`],
  ['Windows', (path: string) => `C:\\Users\\Ana\\${path.replaceAll('/', '\\')}`],
  ['Windows, with trailing dots', (path: string) => `\\\\?\\C:\\Users\\Ana\\${path.replaceAll('/', '. \\')}.`],
  ['Windows, with a stream', (path: string) => `\\\\server\\share\\${path.replaceAll('/', '\\')}::$DATA`],
])('the vault knows its entries as spelled on %s', (_, spell) => {
  const all = [...EVERYWHERE, ...Object.values(PLATFORMS).flat()]
  expect(all.filter((path) => !isVaulted(spell(path), around()))).toEqual([])
  expect(ORDINARY.filter((path) => isVaulted(spell(path), around()))).toEqual([])
})

describe('wherever it has been moved, the vault closes', () => {
  const open = async (dir: string, more: object) => (await survey(scopeOf(dir), around(more))).files

  test('our home and profiles, but not a sibling with the same prefix', async () => {
    const dir = folder(canaries(['ours/state', 'profile/login', 'ours-too/page']))
    expect(await open(dir, { ours: [join(dir, 'ours'), join(dir, 'profile')] })).toEqual(['ours-too/page'])
  })

  test('what a variable names', async () => {
    const dir = folder(canaries(['moved/file', 'page']))
    expect(VARIABLES).toEqual(expect.arrayContaining(['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'KUBECONFIG', 'HISTFILE']))
    for (const name of VARIABLES) expect(await open(dir, at(dir, { [name]: '~/moved' })), name).toEqual(['page'])
  })

  test('only the secret parts of XDG_CONFIG_HOME', async () => {
    const dir = folder(canaries(['gh/hosts.yml', 'editor/theme']))
    expect(await open(dir, at(folder(), { XDG_CONFIG_HOME: dir }))).toEqual(['editor/theme'])
  })

  test.skipIf(!posix)('the real files behind linked dotfiles', async () => {
    const dotfiles = folder(canaries(['ssh/config', 'aws-credentials', 'history', 'vimrc']))
    const home = folder({ '.aws/config': '' })
    const links = { '.ssh': 'ssh', '.aws/credentials': 'aws-credentials', '.zsh_history': 'history', '.vimrc': 'vimrc' }
    for (const [name, target] of Object.entries(links)) symlinkSync(join(dotfiles, target), join(home, name))
    expect(await open(dotfiles, at(home))).toEqual(['vimrc'])
  })
})

test('no ignore file or exclusion opens the vault', async () => {
  const dir = folder({ '.env': CANARY, '.gitignore': '!.env', '.agentbridgeignore': '!.env' })
  expect(await tryAll(fenceOver(dir, ['!.env']), '.env')).toEqual(missing('.env'))
})

test.skipIf(!posix)('a file of the vault cannot be attached, under any name', () => {
  const dir = folder({ '.env': CANARY, '.npmrc': CANARY, 'page.md': 'A page.' })
  symlinkSync('.env', join(dir, 'soft.md'))
  linkSync(join(dir, '.npmrc'), join(dir, 'hard.md'))
  const attach = (name: string, max = 100) => readAttachment(join(dir, name), around(), { maxBytes: max })
  for (const name of ['.env', 'soft.md', 'hard.md'])
    expect(() => attach(name)).toThrow(expect.objectContaining({ code: 'holds_secret' }))
  expect(() => attach('page.md', 3)).toThrow(expect.objectContaining({ code: 'not_attachable' }))
  expect(attach('page.md').bytes.toString()).toBe('A page.')
})

test('the demo shares our docs, and they answer its question', async () => {
  const { folder, question, close } = await openDemo({ askAbout: String })
  onTestFinished(close)
  expect((await found(fenceOver([folder]), question))[0]).toBe('security.md')
})
