import { DEMO_TEAM, type Demo, openDemo } from '../../core/api/demo.ts'
import { waitUntil } from '../../core/api/home.ts'
import { describeEngine, ENGINES, type ResponderHealth, responderHealth } from '../../core/api/responder.ts'
import { askTeam, awaitTeamQuestion } from '../../core/api/teams.ts'
import { ask, awaitTicket, checkQuestion, getTicket, isOpen, type Ticket } from '../../core/api/tickets.ts'
import { oneLine, oneOf } from '../../core/text.ts'
import { demoWords } from '../../i18n/demo.ts'
import { responderTrouble } from '../../i18n/responder.ts'
import { stepLine } from '../../i18n/tickets.ts'
import { printTicket } from '../asking/show.ts'
import type { Cli } from '../cli.ts'
import { EXIT } from '../spec.ts'

export async function demo(cli: Cli, options: { ask?: string; engine?: string }, folder?: string): Promise<number> {
  const words = demoWords()
  const { signal } = cli
  const typed = options.ask === undefined ? undefined : await checkQuestion(await cli.text(options.ask))
  refuseUnfitEngine(options.engine)
  const demo = await openDemo({ folder, engine: options.engine, askAbout: words.askAbout })
  cli.defer(demo.close)
  const question = typed ?? demo.question
  cli.say([words.ready(demo.relay, demo.folder), words.joined(DEMO_TEAM), words.asking].join('\n'))

  const asked = await askTeam(demo.home, DEMO_TEAM, question)
  if (!(await showWork(cli, demo, asked.id))) return EXIT.failed
  const { answers, passed } = await awaitTeamQuestion(demo.home, asked, { signal })
  cli.say(words.passed(passed))
  const answered = answers.find(({ contact }) => contact === 'backend') ?? (await askByName(cli, demo, question))
  if (!answered || isOpen(answered)) return EXIT.failed
  cli.say(words.answered)
  return printTicket(cli, answered)
}

/** Nobody is there to answer by hand, or to give an engine its address. */
function refuseUnfitEngine(typed = ''): void {
  const fit = ENGINES.filter((name) => {
    const { answersByHand, asksFor } = describeEngine(name)
    return !answersByHand && !asksFor.some(({ required }) => required)
  })
  if (typed) oneOf('--engine', typed, fit)
}

/** Someone who passes on a team's question still answers one that is put to them. */
async function askByName(cli: Cli, demo: Demo, question: string): Promise<Ticket | undefined> {
  cli.say(demoWords().byName)
  const asked = await ask(demo.home, 'backend', question)
  return (await showWork(cli, demo, asked.id)) ? awaitTicket(demo.home, asked, { signal: cli.signal }) : undefined
}

/** Shows what backend's engine reads, until it has decided. False if it met trouble, or the user gave up. */
async function showWork(cli: Cli, { knower }: Demo, id: string): Promise<boolean> {
  // The search that decides whether to pass is often the engine's first one too.
  const shown = new Set<string>()
  let health: ResponderHealth | undefined
  const hasEnded = async (): Promise<boolean> => {
    const ticket = await getTicket(knower, id)
    for (const line of ticket?.steps.map(stepLine) ?? []) {
      if (!shown.has(line)) cli.say(`   ${oneLine(line)}`)
      shown.add(line)
    }
    health = await responderHealth(knower)
    return (ticket && !isOpen(ticket)) || Boolean(health?.trouble)
  }
  const ended = await waitUntil(knower, hasEnded, { signal: cli.signal })
  if (!health?.trouble) return Boolean(ended)
  const { what: message, fix: hint } = responderTrouble(health.trouble, health)
  cli.complain({ error: { code: health.trouble.code, message, hint } }, `${message}\n${hint}`)
  return false
}
