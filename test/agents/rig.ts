import { execFileSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { type Script, startScriptedModel } from '../../src/core/doctor/scripted-model.ts'
import { engineNamed } from '../../src/core/responder/engines/index.ts'
import { recordProof, withEachModel } from '../../src/core/responder/run-engine.ts'
import { type EngineChoice, readEngineSettings } from '../../src/core/responder/settings.ts'
import { office } from '../responder/office.ts'
import { agentBinary, agentEnv, PINNED } from '../support/agents.ts'

export const ENGINES = ['claude', 'codex'] as const
type AgentName = (typeof ENGINES)[number]

export { call, never, reply } from '../responder/office.ts'

/** A tool's result without the heading that Codex gives it. */
export const bare = (result: string) => result.replace(/^Wall time.*?Output:\n/s, '')

export const settingsOf = (engine: AgentName) => ({ engine, model: null, effort: null, profile: null })

export function throughTheirTools(root: string, engine: AgentName) {
  return Object.entries(engineNamed(engine).proof.ownCalls(root)).map(([name, input]) => ({ name, input }))
}

/** An office whose engine is the real binary. Codex counts as proved unless told otherwise: its proof has its own tests. */
export async function rig(engine: AgentName, script: Script, choice: EngineChoice = {}, proved = true) {
  const model = await startScriptedModel(script)
  onTestFinished(model.close)
  const env: Record<string, string> = { ...agentEnv(engine), ...model.env }
  const place = await office({ engine, ...choice }, env)
  if (engine === 'codex' && proved) {
    const choices = await withEachModel(place.owner, await readEngineSettings(place.owner))
    for (const settings of choices) await recordProof(place.owner, settings, PINNED.codex.version, true)
  }
  return {
    ...place,
    env,
    model,
    /** Everything that has reached the model. */
    seen: () => model.requests.map(({ body }) => body).join('\n'),
    /** The engines of this home that are alive. Their arguments name its `runs` folder. */
    engines: () =>
      execFileSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(join(place.owner.dir, 'runs'))),
  }
}

/** Makes the real binary behave as a version would in which these flags, each with its value if it has one, did nothing. */
export function ignoring(env: NodeJS.ProcessEnv, engine: AgentName, flags: RegExp) {
  const path = join(env.PATH?.split(delimiter)[0] ?? '', engine)
  rmSync(path)
  const source = `#!${process.execPath}
    const args = process.argv.slice(2).join('\\0').replace(${flags}, '').split('\\0')
    require('node:child_process').spawnSync(${JSON.stringify(agentBinary(engine))}, args, { stdio: 'inherit' })`
  writeFileSync(path, source, { mode: 0o755 })
}
