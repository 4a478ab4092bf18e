import { expect, test } from 'vitest'
import { setAbout } from '../../src/core/api/contacts.ts'
import { createTeam, joinTeam, listTeams, showTeam } from '../../src/core/api/teams.ts'
import { answerByHand, listTickets } from '../../src/core/api/tickets.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { folder } from '../support/files.ts'
import { carry, person } from '../support/people.ts'
import { owner } from './owner.ts'
import { dashboard, ENTER } from './screen.ts'

test('an admin makes a team, admits two at once, is told who can read, asks whoever knows, and removes one', async () => {
  const { home, shared } = await owner()
  const screen = await dashboard(home)
  await screen.press('T')
  await screen.pick('Create a team', 'You will be its admin')
  await screen.enter('payments', '▸ Nothing: I only ask')
  await screen.pick(
    'default',
    `Everyone whom the admin admits to payments, now or later, will be able to read: Scope "default" ${shared}`,
  )
  await screen.press('y', 'It only lets them ask to join')
  await screen.press(ENTER, /◆ payments +1 member · admin · reads default/)

  const { link } = await showTeam(home, 'payments')
  const members = [await person('ana'), await person('bo')]
  for (const member of members) {
    await member.store.transaction((tx) =>
      saveScope(tx, { name: 'docs', folders: [folder()], personal: false, exclude: [] }),
    )
    await setAbout(member, 'refunds')
    await joinTeam(member, link, { scope: 'docs' })
    await carry(member, home)
  }
  const exchange = async () => {
    for (const member of members) await carry(home, member)
    for (const member of members) await carry(member, home)
  }
  await screen.press('2', /ana wants to join payments.*A approve all 2|A approve all 2.*ana wants to join payments/)
  await screen.press('A', new RegExp(`ana \\(${members[0].keys.pubkey.slice(0, 8)}\\), bo .* Scope "default"`))
  await screen.press('y', 'bo joined payments, and may now read default')
  await screen.press('x', 'None. Press l')
  await exchange()
  await screen.press('1', /payments · 3 members.*ana \w{8} · answers refunds/)

  await screen.press('n', 'Ask the team payments')
  await screen.enter('Who knows about refunds?', '0 answered · 0 passed · 2 waiting')
  await exchange()
  await answerByHand(members[1], (await listTickets(members[1]))[0].id, { text: 'That is me.' })
  await exchange()
  await screen.sees(/1 answered · 0 passed · 1 waiting.*→ bo.*That is me\..*No reply yet: ana/)

  await screen.press('1', 'e edit')
  await screen.press('e')
  await screen.pick('Remove a member', '▸ ana')
  await screen.press(ENTER, 'that key can never join it again')
  await screen.press('y', /◆ payments +2 members/)
})

test("c takes a team's link, shows its relays and my id, and gives it nothing unless I choose to", async () => {
  const [{ home }, admin] = [await owner(), await person('ana')]
  const { link } = await createTeam(admin, 'payments')
  const screen = await dashboard(home)
  await screen.press('c', 'or of a team')
  await screen.enter(link, /Join payments\?.*The team's relays: ws:/)
  await screen.press('y', '▸ Nothing: I only ask')
  await screen.press(ENTER, `Tell its admin that your id is ${home.keys.pubkey.slice(0, 8)}`)
  expect(await listTeams(home)).toMatchObject([{ name: 'payments', state: 'pending', scope: null }])

  await screen.press('1', 'e edit')
  await screen.press('e')
  await screen.pick('Choose what it reads', 'A folder, in a new scope')
  await screen.pick('+ A folder', 'What do you want to share?')
  await screen.pick('One folder', 'Which folder?')
  await screen.enter(folder({ 'a.md': 'a' }), 'now or later')
  await screen.press('y', 'payments: reads payments')
  await screen.press('e')
  await screen.pick('Leave the team', 'nor they you')
  await screen.press('y', 'You have left payments')
})
