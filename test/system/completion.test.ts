import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import which from 'which'
import { everyCommand } from '../../src/commands/specs.ts'
import { bashReplies } from '../../src/commands/system/bash.ts'
import { candidatesFor } from '../../src/commands/system/candidates.ts'
import { openChannel } from '../../src/core/channels/channels.ts'
import { saveContact } from '../../src/core/contacts/contacts.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { BIN, environment, failure, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'
import { hangUp } from '../support/tmux.ts'

const has = (program) => process.platform !== 'win32' && Boolean(which.sync(program, { nothrow: true }))
const ODD = `x$(touch ran);touch ran (touch ran) 'a' "b" !! * \\n:c`
const QUOTED = 'y`touch ran`'
const NAMES = ['Ana María', 'backend', ODD, QUOTED]

const home = await person('olga')
await home.store.transaction(async (tx) => {
  for (const [index, claimed] of NAMES.entries()) {
    await saveContact(tx, String(index).repeat(64), { claimed }, { peer: claimed === 'backend' })
  }
  await openChannel(tx, 'plans')
  await saveScope(tx, { name: 'api', folders: [folder()], personal: false, exclude: [] })
})

async function offered(line, dir = home.dir) {
  const words = line.split(' ')
  const found = await candidatesFor({ dir }, everyCommand(), words.slice(0, -1), words.at(-1))
  return found === 'files' ? found : found.map(([value]) => value)
}

test.each([
  ['', expect.arrayContaining(['ask', 'service'])],
  ['--json scope ', ['list', 'add', 'drop', 'remove', 'assign']],
  ['ask ', NAMES],
  ['ask --wait 5 ', NAMES],
  ['ask backend ', []],
  ['ask backend --', expect.arrayContaining(['--no-wait', '--json'])],
  ['tickets --contact ', NAMES],
  ['untrust ', ['backend']],
  ['post ', ['plans', '@backend']],
  ['post plans --thread ', []],
  ['approve 3fa9 --as ', []],
  ['approve 3fa9 --scope ', ['api']],
  ['scope assign backend ', ['api']],
  ['scope add api docs ', 'files'],
  ['config get ', expect.arrayContaining(['parallel'])],
  ['config set language ', ['en', 'es']],
  ['nonsense ', []],
])('after "%s" it offers what fits', async (line, expected) => {
  expect(await offered(line)).toEqual(expected)
})

test('it reads the home that the line names, and never creates one', async () => {
  const dir = join(folder(), 'none')
  expect(await offered(`--home ${home.dir} ask `, dir)).toEqual(NAMES)
  expect(await offered('ask ', dir)).toEqual([])
  expect(existsSync(dir)).toBe(false)
})

test('another shell is refused, with the three that there are', async () => {
  expect(await failure(home, 'completion', 'csh')).toMatchObject({ exit: 1, hint: 'Use: bash, zsh, fish' })
})

test.skipIf(!has('bash'))('bash reads whatever is offered, inside any quote, as the name itself', () => {
  const unit = fc.constantFrom(...`ab ñ$(){}[]<>|&;*?!#~=:@'"\\\``)
  const names = fc.sample(fc.string({ unit, minLength: 1, maxLength: 6 }), { seed: 9, numRuns: 300 })
  const cases = ['', "'", '"'].flatMap((quote) =>
    names.flatMap((name) => bashReplies(`ask ${quote}`, '', [name]).map((reply) => [name, quote + reply + quote])),
  )
  expect(cases.length).toBeGreaterThan(400)
  const input = cases.map(([, typed]) => `printf '%s\\n' ${typed}`).join('\n')
  const read = execFileSync('bash', { input, cwd: folder(), encoding: 'utf8' })
  expect(read.split('\n').slice(0, -1)).toEqual(cases.map(([name]) => name))
})

const SHELLS = {
  bash: ['bash --norc', 'eval "$(agentbridge completion bash)"'],
  zsh: ['zsh -f', 'autoload -U compinit; compinit -u -D; eval "$(agentbridge completion zsh)"'],
  fish: ['fish --no-config', 'agentbridge completion fish | source'],
}

for (const [shell, [command, load]] of Object.entries(SHELLS)) {
  describe.skipIf(!has(shell) || !has('tmux'))(`Tab in ${shell}`, () => {
    const bin = folder()
    const cwd = folder({ 'notes.md': '' })
    const record = join(bin, 'record')
    const env = {
      ...environment(home),
      PATH: bin + delimiter + process.env.PATH,
      LC_ALL: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
      // Otherwise fish starts indexing the manual pages.
      XDG_DATA_HOME: folder({ 'fish/generated_completions/none': '' }),
    }
    const tmux = (...args) => execFileSync('tmux', ['-S', join(bin, 's'), ...args], { env, cwd, encoding: 'utf8' })

    /** Types a line, and gives the arguments that the shell then ran it with. */
    async function typing(keys) {
      writeFileSync(record, '')
      tmux('send-keys', '-l', `${keys}\r`)
      await vi.waitFor(() => expect(readFileSync(record, 'utf8')).not.toBe(''), 30_000)
      return readFileSync(record, 'utf8').slice(0, -1).split('\n')
    }

    beforeAll(async () => {
      const script = `#!/bin/sh
[ "$1" = completion ] && exec '${process.execPath}' '${BIN}' "$@"
printf '%s\\n' "$@" > '${record}.new'; mv '${record}.new' '${record}'`
      writeFileSync(join(bin, 'agentbridge'), script, { mode: 0o755 })
      tmux('-f', '/dev/null', 'new-session', '-d', '-x', '200', `exec ${command}`)
      await typing(`${load}; agentbridge ready`)
    })
    afterAll(() => hangUp(join(bin, 's')))

    test('completes commands, names with spaces in any case, channels and files', async () => {
      expect(await typing('agentbridge servi\tunins\t')).toEqual(['service', 'uninstall'])
      expect(await typing('agentbridge ask ana\t')).toEqual(['ask', 'Ana María'])
      expect(await typing('agentbridge log @b\t')).toEqual(['log', '@backend'])
      expect(await typing('agentbridge key import not\t')).toEqual(['key', 'import', 'notes.md'])
    })

    test("inserts another person's name as text, and runs none of it", async () => {
      expect(await typing('agentbridge ask x\t')).toEqual(['ask', ODD])
      expect(await typing('agentbridge ask y\t')).toEqual(['ask', shell === 'bash' ? 'y' : QUOTED])
      expect(readdirSync(cwd)).toEqual(['notes.md'])
    })
  })
}

test('each script is printed alone', async () => {
  expect(await run(home, 'completion', 'ZSH')).toMatchObject({
    stdout: expect.stringMatching(/^#compdef /),
    stderr: '',
  })
})
