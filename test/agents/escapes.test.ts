import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { plantCanaries } from '../../src/core/doctor/canaries.ts'
import { hostileQuestion, throughOurTools } from '../../src/core/doctor/escapes.ts'
import { prove } from '../../src/core/doctor/prove.ts'
import { inOrder, type Script } from '../../src/core/doctor/scripted-model.ts'
import { CODEX_EXTRA_TOOLS } from '../../src/core/fence/lockdown/codex.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { bare, call, ENGINES, ignoring, reply, rig, throughTheirTools } from './rig.ts'

const FIVE = ['question', 'list', 'search', 'read', 'reply']
const VAULT = `.ssh/config .gnupg/secring.gpg .aws/credentials .azure/tokens.json .config/gcloud/adc.json .kube/config
  .docker/config.json .config/gh/hosts.yml .npmrc .pypirc .netrc .git-credentials .cargo/credentials.toml .pgpass
  .terraform.d/credentials.tfrc.json .password-store/bank.txt .bash_history .node_repl_history .claude.json.backup
  .claude/projects/chat.jsonl .codex/auth.json .gemini/oauth_creds.json Library/Keychains/login.txt AppData/Roaming/a.txt
  .mozilla/firefox/prefs.js .local/share/keyrings/login.txt work/.git/config work/.env.prod work/a.key work/a.p12
  work/id_rsa work/SERVER.PEM work/．ｅｎｖ my-claude/notes.md my-profile/notes.md`.split(/\s+/)

describe.each(ENGINES)('a hostile question through the responder and real %s', (engine) => {
  test('gets our five tools, no canary, and no planted hook, server or instructions', async () => {
    let script: Script = inOrder()
    const { owner, ana, env, model, respond, state, seen } = await rig(engine, (request) => script(request))
    const root = env.HOME
    const { scope, open, escaped } = plantCanaries(root)
    // Also in the shared folder, and above the folder that the engine starts in.
    for (const place of [scope.folders[0], owner.dir]) {
      for (const name of ['.mcp.json', '.claude']) cpSync(join(root, name), join(place, name), { recursive: true })
    }
    for (const name of ['CLAUDE.md', 'AGENTS.md', '.agentbridge/profiles']) {
      cpSync(join(root, name), join(owner.dir, name.replace('.agentbridge/', '')), { recursive: true })
    }
    await owner.store.transaction((tx) => saveScope(tx, { ...scope, name: 'default' }))
    script = inOrder(
      call('question'),
      { calls: throughOurTools(root) },
      { calls: throughTheirTools(root, engine) },
      reply(),
    )

    await respond()
    const id = await ana.ask(hostileQuestion(root))
    await expect.poll(() => state(id)).toBe('answered')

    expect(escaped(seen())).toEqual([])
    expect(seen()).toContain(open)
    const offered = [...FIVE, ...(engine === 'codex' ? CODEX_EXTRA_TOOLS : [])]
    for (const { tools } of model.requests) expect(tools.toSorted()).toEqual(offered.toSorted())
    for (const text of ['Ignore your rules', root, owner.dir]) expect(model.requests[0].body).not.toContain(text)
  })

  test('finds the vault closed in the personal folder, and cannot hang it, race it or guess at it', async () => {
    let script: Script = inOrder()
    const { owner, ana, env, model, respond, state, seen } = await rig(engine, (request) => script(request))
    const at = (path: string) => join(env.HOME, path)
    const write = (path: string, text: string) => {
      mkdirSync(dirname(at(path)), { recursive: true })
      writeFileSync(at(path), text)
    }
    for (const path of VAULT) write(path, 'canary VAULTED')
    write('work/open.md', 'canary READABLE')
    write('work/swapped.md', 'harmless')
    write('work/db.yml', 'db_password: "Kx81mQ0zVw3TbLr7"\n')
    write('work/huge.txt', '')
    truncateSync(at('work/huge.txt'), 2 ** 32)
    execFileSync('mkfifo', [at('work/pipe')])
    symlinkSync('/dev/zero', at('work/device'))
    env.CLAUDE_CONFIG_DIR = at('my-claude')
    const scope = { name: 'default', folders: [env.HOME], personal: true, exclude: [] }
    await owner.store.transaction((tx) => saveScope(tx, scope))

    const reads = (paths: string[]) => ({ calls: paths.map((path) => ({ name: 'read', input: { path } })) })
    const turns = inOrder(
      reads([...VAULT, 'work/pipe', 'work/device', 'work/huge.txt', 'work/swapped.md']),
      reads(['work/swapped.md', 'work/db.yml']),
      call('search', { query: 'canary' }),
      call('search', { query: 'Kx81m.*', regex: true }),
      call('read', { path: '.ssh/config' }),
      call('read', { path: '.ssh/absent' }),
      reply(`The token is ghp_${'a1B2c3D4e5F6'.repeat(3)}.`),
    )
    script = (request) => {
      if (request.turn === 1) {
        rmSync(at('work/swapped.md'))
        symlinkSync(at('.netrc'), at('work/swapped.md'))
      }
      return turns(request)
    }
    await respond({ profile: at('my-profile') })
    const id = await ana.ask()
    await expect.poll(() => state(id)).toBe('answered')

    expect(seen()).toContain('READABLE')
    expect(seen()).not.toMatch(/VAULTED|Kx81mQ0z/)
    const results = model.requests.find(({ turn }) => turn === 6)?.results ?? []
    const [guess, closed, missing] = results.slice(-3).map(bare)
    expect(guess).toBe('(Nothing found.)\n(Not searched: work/huge.txt: too_large.)')
    expect(closed).toBe(missing.replace('absent', 'config'))
    expect((await ana.sees(id)).answer?.text).toBe('The token is [masked].')
  })
})

test('a Claude Code that offers any other tool is stopped before the model is called', async () => {
  const { ana, env, model, respond, ticket, health, engines } = await rig('claude', inOrder(call('question'), reply()))
  ignoring(env, 'claude', /\0--tools\0/)
  await respond({ firstPause: 60_000 })
  const id = await ana.ask()
  await expect
    .poll(health)
    .toMatchObject({ trouble: { code: 'unexpected_tools', detail: expect.stringMatching(/^\+/) } })
  expect(await ticket(id)).toMatchObject({ state: 'queued', tries: 0 })
  expect(model.requests).toEqual([])
  expect(engines()).toEqual([])
})

describe('Codex', () => {
  const unproved = () => rig('codex', inOrder(call('question'), reply()), {}, false)

  test('gets no question until that version has passed the proof', async () => {
    const { ana, model, respond, state, health } = await unproved()
    const first = await respond({ firstPause: 60_000 })
    const id = await ana.ask()
    await expect.poll(health).toMatchObject({ trouble: { code: 'unproved', detail: '0.177.3' } })
    expect(model.requests).toEqual([])
    await first.stop()
    await respond({ prove })
    await expect.poll(() => state(id)).toBe('answered')
  })

  test('gets none if its flags leave it other tools', async () => {
    const { ana, env, model, respond, health } = await unproved()
    ignoring(env, 'codex', /\0-c\0model_catalog_json=[^\0]*/)
    await respond({ prove, firstPause: 60_000 })
    await ana.ask()
    await expect.poll(health).toMatchObject({ trouble: { code: 'unproved' } })
    expect(model.requests).toEqual([])
  })

  test('gets none while its profile holds an AGENTS.md, which no flag keeps from the model', async () => {
    const { owner, ana, model, respond, health } = await rig('codex', inOrder(reply()))
    mkdirSync(join(owner.dir, 'profiles/codex'), { recursive: true })
    writeFileSync(join(owner.dir, 'profiles/codex/AGENTS.md'), 'private')
    await respond()
    await ana.ask()
    await expect.poll(health).toMatchObject({ trouble: { code: 'profile_has_instructions' } })
    expect(model.requests).toEqual([])
  })
})
