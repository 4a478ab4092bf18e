import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { currentText, newCase } from '../../src/core/api/cases.ts'
import { findChannel } from '../../src/core/api/channels.ts'
import { listTickets } from '../../src/core/api/tickets.ts'
import { post } from '../../src/core/channels/post.ts'
import { connect } from '../../src/core/contacts/connect.ts'
import { findContact } from '../../src/core/contacts/contacts.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { ask, awaitTicket } from '../../src/core/tickets/asking.ts'
import { BIN } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { carry, introduce, online, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { timeCommands } from '../support/waits.ts'
import { fillTickets } from './history.ts'
import { LONG_ANSWER } from './long-answer.ts'
import { owner } from './owner.ts'
import { hasTmux, terminal } from './tmux.ts'

timeCommands({ requestBits: 12 })

const [FULL_SCREEN, AS_IT_WAS] = ['1 0 0', '0 1 1']
const [INVERSE, COLOUR] = ['[7m', /\[(\d+;)*(3[0-8]|9\d)m/]
const checked = (command: string) =>
  `before=$(stty -g); ${command}; echo "exit $? $([ $before = $(stty -g) ] && echo restored)"`

describe.skipIf(!hasTmux)('the built command in tmux', () => {
  test('receives a request, approves it, answers a ticket, revokes, resizes and quits cleanly', async () => {
    const { url } = await testRelay()
    const [{ home }, ana] = [await owner('excerpts', url), await person('ana', url)]
    const iAsk = async () => (await findContact(ana.store, home.keys.pubkey)).iAsk
    // Ink by itself draws nothing where CI is set.
    const shell = terminal({ dir: home.dir, env: { CI: 'true' } })
    await shell.run(checked('PATH= agentbridge'), 'relays 1/1 · answering with excerpts')
    expect(shell.modes()).toBe(FULL_SCREEN)

    await connect(ana, (await whoami(home)).link, { note: 'from mobile' })
    await carry(ana, home)
    await shell.sees('Requests (1)')
    await shell.press('a', 'Approve ana?')
    shell.tmux('set-buffer', 'y', ';', 'paste-buffer', '-p')
    await shell.press('s', 'Scope for ana')
    await shell.press('Escape', 'Approve ana?')
    await shell.press('y', 'ana may now ask you')
    // Otherwise her courier would mine the request that was carried by hand.
    await ana.store.transaction((tx) => tx.run("DELETE FROM outbox WHERE topic = 'request'"))
    online(ana)
    await expect.poll(iAsk).toBe('approved')

    const ticket = await ask(ana, 'olga', 'When is staging deployed?')
    await shell.sees(/← ana answered .* When is staging/)
    expect((await awaitTicket(ana, ticket, {})).answer?.text).toContain('Tuesday')
    await shell.press('x', 'Revoke ana?')
    await shell.press('y', /ana +I revoked/)
    await expect.poll(iAsk).toBe('revoked')

    for (const [columns, rows, corners] of [
      [200, 60, 7],
      [40, 12, 1],
      [80, 24, 6],
    ]) {
      shell.tmux('resize-window', '-x', `${columns}`, '-y', `${rows}`)
      await shell.sees(new RegExp(`^[╰┗].{${columns - 2}}[╯┛]\\n.*\\n.*q quit\\n$`, 'm'))
      await expect.poll(() => shell.screen().match(/[╭┏]/g)?.length).toBe(corners)
    }
    await shell.press('q', /This dashboard was answering[\s\S]*exit 0 restored/)
    expect(shell.modes()).toBe(AS_IT_WAS)
    expect(shell.screen()).not.toContain('Tickets')
  })

  test('gives the terminal back after Ctrl+Z, Ctrl+C, SIGTERM and a crash', async () => {
    const home = await person('olga')
    const scratch = folder({
      'hook.cjs': `require('fs').writeFileSync(__dirname + '/pid', '' + process.pid)
        process.on('SIGUSR2', () => { throw new Error('a fault') })`,
    })
    const signal = (name: string) => process.kill(Number(readFileSync(join(scratch, 'pid'), 'utf8')), name)
    const command = `"${process.execPath}" -r ${scratch}/hook.cjs "${BIN}"`
    const shell = terminal(home)

    await shell.run(command, 'q quit')
    await shell.press('C-z', 'Stopped')
    expect(shell.modes()).toBe(AS_IT_WAS)
    await shell.run(`clear; ${checked('fg')}`, 'q quit')
    await shell.press('c', 'Paste the link')
    await shell.press('C-c', 'exit 0 restored')
    for (const [name, outcome] of [
      ['SIGTERM', 'exit 0 restored'],
      ['SIGUSR2', /a fault[\s\S]*exit 2 restored/],
    ] as const) {
      expect(shell.modes()).toBe(AS_IT_WAS)
      await shell.run(`clear; ${checked(command)}`, 'q quit')
      signal(name)
      await shell.sees(outcome)
    }
    expect(shell.modes()).toBe(AS_IT_WAS)
  })

  test('first use is guided and ends in the dashboard, with no colour under NO_COLOR', async () => {
    const shell = terminal({ dir: folder(), env: { NO_COLOR: '1', HOME: folder() } })
    await shell.run('PATH= agentbridge', 'Welcome')
    await shell.press('Enter', 'What is your name?')
    await shell.run('Olga', 'What do you want to do?')
    await shell.press('2', 'their link')
    await shell.press('Enter', /agentbridge · Olga[\s\S]*q quit/)
    expect(shell.screen('-e')).toContain('[1m')
    expect(shell.screen('-e')).not.toMatch(COLOUR)
    await shell.press('q', /^\$ PATH= agentbridge\n\$\s/)
    await shell.run('agentbridge setup --relays ws://127.0.0.1:3', /key +[0-9a-f]{64}/)
  })

  test.each([
    ['CI=true', true],
    ['unset COLORTERM; TERM=foot', true],
    ['CI=true NO_COLOR=1', false],
    ['FORCE_COLOR=0', false],
  ])('with %s the selection and the cursor show, and colour is %s', async (variables, coloured) => {
    const shell = terminal(await person('olga'))
    await shell.run(`${variables} agentbridge --offline`, 'q quit')
    await shell.press('4', /▸○ not answering/)
    expect(shell.screen('-e')).toContain(INVERSE)
    expect(COLOUR.test(shell.screen('-e'))).toBe(coloured)
    await shell.press('c', 'Paste the link')
    expect(shell.screen('-e').match(/›.*/)?.[0]).toContain(INVERSE)
  })

  test.each([
    { language: 'en', columns: 80, rows: 24, variables: '', sent: 'Answered ana', saved: 'Saved as version 2' },
    { language: 'es', columns: 200, rows: 50, variables: 'NO_COLOR=1', sent: 'Has respondido', saved: 'versión 2' },
  ])(
    'in $language at $columns×$rows, a held answer is read, searched, copied, edited and sent, and a case is edited',
    async ({ language, columns, rows, variables, sent, saved }) => {
      const home = await person('olga')
      await introduce(await person('ana'), home)
      await fillTickets(home, 1, LONG_ANSWER)
      await home.store.transaction((tx) => tx.run("UPDATE tickets SET state = 'held', closed_at = NULL"))
      await post(home, 'bugs', { reader: 'qa', body: 'hello' })
      const login = {
        channel: await findChannel(home, 'bugs'),
        name: 'login',
        reader: 'qa',
        file: join(folder(), 'case.md'),
      }
      await newCase(home, login, '# Login\n')
      const shell = terminal({ dir: home.dir, env: { AGENTBRIDGE_LANG: language, SSH_TTY: '/dev/pts/9' } })
      shell.tmux('set', '-g', 'set-clipboard', 'on', ';', 'resize-window', '-x', `${columns}`, '-y', `${rows}`)

      await shell.run(`${variables} agentbridge --offline`, '▎ # Retries for card reads')
      await shell.press('z', /^ {2}▎ {3}export async function readCard/m)
      // tmux may reset the background in between.
      expect(/\[35m(.\[49m)?export/.test(shell.screen('-e'))).toBe(!variables)
      await shell.run('/kiosk', /Kiosk 漢字 │ +120 s │ Asks for another card[\s\S]*1\/1[\s\S]*n N/)
      expect(shell.screen('-e')).toMatch(/\[(\d+;)*7m[^ ]*Kiosk/)
      await shell.press('C', '▸')
      await shell.press('Enter', 'OSC 52')
      expect(shell.tmux('show-buffer')).toBe(LONG_ANSWER)

      await shell.press('e', '› # Retries for card reads')
      await shell.press('C-End', /configuración\.\s*┃\n┃ +It ends here\./)
      await shell.run(' Truly.', '▎ # Retries for card reads')
      await shell.press('y', sent)
      expect((await listTickets(home))[0].answer?.text).toBe(`${LONG_ANSWER} Truly.`)

      await shell.press('5', '┏ 5')
      await shell.press('j', '▎ # Login')
      await shell.press('e', '› # Login')
      await shell.run('Draft', /Draft *┃\n┃ +# Login/)
      await shell.press('C-s', 'bugs')
      await shell.press('Enter', saved)
      expect(await currentText(home, login)).toBe('Draft\n# Login\n')
    },
  )

  test('another program borrows the terminal, and gets the keys', async () => {
    const [home, ana] = [await person('olga'), await person('ana')]
    await introduce(home, ana)
    const editor = join(folder({ editor: 'echo editing; read line; echo "$line" > "$1"' }), 'editor')
    const shell = terminal({ dir: home.dir, env: { VISUAL: `sh ${editor}` } })
    await shell.run('agentbridge --offline', 'q quit')
    await shell.press('n', 'Ask ana')
    await shell.press('C-e', 'editing')
    expect(shell.modes()).toBe(AS_IT_WAS)
    await shell.run('typed there', '› typed there')
    await shell.press('Enter', /→ ana sending .* typed there/)
    await shell.press('q', '1 message is still in the outbox')
  })

  test('the demo opens the dashboard, and leaves nothing behind even if the terminal is closed on it', async () => {
    const temporary = folder()
    const shell = terminal({ dir: folder(), env: { TMPDIR: temporary } })
    await shell.run('PATH= agentbridge demo', /backend · demo[\s\S]*q quit/)
    expect(readdirSync(temporary)).toHaveLength(1)
    await shell.close()
    expect(readdirSync(temporary)).toEqual([])
  })

  test('a screen reader gets one pane at a time, as plain lines', async () => {
    const shell = terminal({ dir: (await person('olga')).dir, env: { INK_SCREEN_READER: 'true' } })
    await shell.run('agentbridge', /^3 Tickets\n No questions yet/m)
    await shell.press('4', /^4 Responder\n▸○ +not answering/m)
    expect(shell.screen()).not.toMatch(/[│┃─━]/)
  })
})
