import {
  availableEngines,
  engineLoginCommand,
  isEngineLoggedIn,
  isResponderPaused,
  readEngineSettings,
  saveEngineSettings,
  setResponderPaused,
} from '../../core/api/responder.ts'
import { responderWords } from '../../i18n/responder.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import { engineWords } from '../../i18n/screens/engine.ts'
import type { Context } from '../stage.ts'
import { dim, warn } from '../ui/text.ts'

export async function togglePause({ home }: Context): Promise<string> {
  const paused = !(await isResponderPaused(home))
  await setResponderPaused(home, paused)
  return paused ? engineWords().paused : responderWords().resumed
}

export async function chooseEngine({ home, dialogs }: Context): Promise<string> {
  const words = engineWords()
  const installed = availableEngines(home)
  const options = installed.map((value) => ({ value, label: [{ text: value.padEnd(10) }, dim(words.engines[value])] }))
  const body = [words.about, '', dim(installed.length > 2 ? words.vendor : words.noAgent)]
  const engine = await dialogs.choose({ title: words.title, body }, options, (await readEngineSettings(home)).engine)
  await saveEngineSettings(home, { engine })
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
