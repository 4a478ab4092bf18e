// A server that answers for a repository, asked by a CI job. With the built command, a real relay and the real git.
import { expect, test, vi } from 'vitest'
import { approve } from '../../src/core/api/contacts.ts'
import { readEngineSettings } from '../../src/core/api/responder.ts'
import { createTeam, joinTeam } from '../../src/core/api/teams.ts'
import { withdrawAll } from '../../src/core/courier/outbox.ts'
import { Home } from '../../src/core/home.ts'
import { share } from '../asking/pair.ts'
import { git, history, write } from '../fence/git.ts'
import { closedAtEnd } from '../support/cleanup.ts'
import { failure, json, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { carry, person, settle } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { timeCommands } from '../support/waits.ts'
import { standIns } from '../system/managers.ts'

// The command gives up on the relays after ten seconds, which a busy machine can take.
timeCommands({ sendWait: 120_000, catchUp: 120_000 })
vi.setConfig({ testTimeout: 300_000 })

const refunds = (time: string) => ({ 'refunds.md': `# Refunds\n\nA card refund takes ${time}.\n` })
const QUESTION = 'How long does a card refund take?'

const { url } = await testRelay()
const ana = await person('ana', url)
const { link } = await createTeam(ana, 'acme')

test.skipIf(process.platform === 'win32')(
  'a server answers from the ref as it is fetched, to a CI bundle that was exported before the server joined',
  async () => {
    const ci = await person('ci', url)
    await joinTeam(ci, link)
    await settle(ci, ana)
    await approve(ana, ci.keys.pubkey)
    await settle(ci, ana)
    const env = { AGENTBRIDGE_KEY_PASSWORD: 'correct horse battery' }
    const job = { dir: folder(), env, input: (await run({ dir: ci.dir, env }, 'key', 'export')).stdout }

    const { dir: upstream, ids } = history([{ message: 'Describe refunds', files: refunds('five days') }])
    const clone = folder()
    git(clone, 'clone', '--quiet', upstream, '.')
    write(clone, refunds('a time that nobody has committed'))
    const server = { dir: folder(), env: { AGENTBRIDGE_RELAYS: url } }
    const sharing = ['--share', clone, '--ref', 'origin/main', '--engine', 'excerpts', '--yes']
    // Offline, and carried by hand, so that no request is mined.
    await json(server, 'team', 'join', link, '--name', 'payments', ...sharing, '--offline')
    const serverHome = closedAtEnd(await Home.open(server.dir, {}))
    await carry(serverHome, ana)
    await json(ana, 'approve', serverHome.keys.pubkey)

    // The stand-in manager only takes notes, so the test starts the service in its place.
    const manager = standIns()
    const installing = start({ dir: server.dir, env: manager.env }, 'service', 'install')
    await expect.poll(() => manager.calls().length, { timeout: 60_000 }).toBe(3)
    const service = start(server, 'service', 'run')
    expect(await installing.ended).toBe(0)
    expect(installing.output.stderr).not.toContain('until you share a folder')

    await json(job, 'key', 'import', '-')
    const askTeam = async () => (await json(job, 'team', 'ask', 'acme', QUESTION)).answers
    const answer = (time: string, commit: string) => ({
      contact: 'payments',
      answer: { text: expect.stringContaining(time), revision: { commit } },
    })
    expect(await askTeam()).toMatchObject([answer('five days', ids[0])])

    write(upstream, refunds('two days'))
    git(upstream, 'commit', '--all', '--message', 'Refund sooner')
    git(clone, 'fetch', '--quiet')
    expect(await askTeam()).toMatchObject([answer('two days', git(upstream, 'rev-parse', 'HEAD'))])
    await service.stop()
  },
)

test('a teammate can be revoked while the roster that names them is still on the relay', async () => {
  const [eva, leo] = [await person('eva', url), await person('leo', url)]
  for (const home of [eva, leo]) await joinTeam(home, link)
  await settle(ana, eva, leo)
  // Taken out of the outbox, so that no command mines it.
  await eva.store.transaction((tx) => withdrawAll(tx, 'team_join', ana.keys.pubkey))
  await json(ana, 'approve', eva.keys.pubkey, leo.keys.pubkey)
  expect(await json(eva, 'revoke', 'leo')).toMatchObject({ name: 'leo', asksMe: 'revoked' })
})

test('joining with a scope takes an engine, but no ref', async () => {
  const ben = await person('ben', url)
  await share(ben, 'docs')
  const joining = ['team', 'join', link, '--scope', 'docs', '--offline']
  expect(await failure(ben, ...joining, '--ref', 'main')).toMatchObject({ exit: 1, code: 'needs_share' })
  expect(await json(ben, ...joining, '--engine', 'manual')).toMatchObject({ state: 'pending' })
  expect(await readEngineSettings(ben)).toMatchObject({ engine: 'manual' })
})
