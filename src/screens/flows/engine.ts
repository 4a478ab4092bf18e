import {
  availableEngines,
  checkEngineNow,
  describeEngine,
  type EngineName,
  engineLoginCommand,
  isEngineLoggedIn,
  isResponderPaused,
  readEngineSettings,
  saveEngineSettings,
  setResponderPaused,
} from '../../core/api/responder.ts'
import { hasCode } from '../../core/errors.ts'
import { responderTrouble, responderWords } from '../../i18n/responder.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import { engineWords } from '../../i18n/screens/engine.ts'
import type { Context } from '../stage.ts'
import { bad, dim, warn } from '../ui/text.ts'

export async function togglePause({ home }: Context): Promise<string> {
  const paused = !(await isResponderPaused(home))
  await setResponderPaused(home, paused)
  return paused ? engineWords().paused : responderWords().resumed
}

/** Asks for each setting that the engine needs. The last one saves them all, so a mistake leaves the old engine working. */
async function askSettings(context: Context, engine: EngineName): Promise<void> {
  const { home, dialogs } = context
  const labels: Record<string, string | undefined> = engineWords().settings
  const saved = await readEngineSettings(home)
  const { asksFor } = describeEngine(engine)
  const askFrom = async (index: number, typed: Record<string, string>): Promise<unknown> => {
    const key = asksFor[index]?.key
    if (!key) return saveEngineSettings(home, { engine, ...typed })
    const initial = saved.engine === engine ? `${saved[key] ?? ''}` : ''
    return dialogs.type({ title: engine, body: [labels[key] ?? key], initial }, async (value) => {
      const all: Record<string, string> = { ...typed, [key]: value.trim() }
      // This refuses a wrong value at once. What is still missing is asked for next.
      await readEngineSettings(home, { engine, ...all }).catch((error) => {
        const stillMissing = hasCode(error, 'setting_needed') && (all[key] || !asksFor[index]?.required)
        if (!stillMissing) throw error
      })
      return askFrom(index + 1, all)
    })
  }
  await askFrom(0, {})
  if (asksFor.length === 0) return
  const trouble = await dialogs.wait({ title: engine, body: [engineWords().trying] }, (signal) =>
    checkEngineNow(home, signal),
  )
  const cause = trouble && responderTrouble(trouble, { engine, profile: null })
  if (cause)
    await dialogs.show({ title: engine, body: [bad(`✗ ${cause.what}`), cause.fix, '', engineWords().savedAnyway] })
}

export async function chooseEngine(context: Context): Promise<string> {
  const { home, dialogs } = context
  const words = engineWords()
  const installed = availableEngines(home)
  const options = installed.map((value) => ({ value, label: [{ text: value.padEnd(10) }, dim(words.engines[value])] }))
  const hasAgent = installed.some((name) => describeEngine(name).login)
  const body = [words.about, '', dim(hasAgent ? words.vendor : words.noAgent)]
  const engine = await dialogs.choose({ title: words.title, body }, options, (await readEngineSettings(home)).engine)
  await askSettings(context, engine)
  return engine
}

/** Starts the engine's own login when it is missing. False if there was nothing to ask. */
export async function ensureLogin({ home, dialogs, lend }: Context): Promise<boolean> {
  const words = engineWords()
  const settings = await readEngineSettings(home)
  const title = words.loginTitle(settings.engine)
  for (let tried = false; ; tried = true) {
    const login = await engineLoginCommand(home)
    if (!login || (await dialogs.wait({ title, body: [words.checking] }, () => isEngineLoggedIn(home)))) return tried
    const now = await dialogs.choose(
      { title, body: [tried && warn(words.stillOut), words.loggedOut(settings.engine)] },
      [
        { value: true, label: words.logInNow },
        { value: false, label: words.later },
      ],
    )
    if (!now) return true
    await lend(login)
  }
}

export async function changeEngine(context: Context): Promise<string> {
  const engine = await chooseEngine(context)
  await ensureLogin(context)
  return scopeWords().engine(engine)
}
