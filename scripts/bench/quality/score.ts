// How often `excerpts` cites the right file, over two bodies of documents that we did not write.
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { createFence } from '../../../src/core/fence/fence.ts'
import { packagePath } from '../../../src/core/package.ts'
import { quoteBest } from '../../../src/core/responder/excerpts.ts'
import type { Reply } from '../../../src/core/responder/tools.ts'
import { folder } from '../../../test/support/files.ts'
import type { Questions } from './types.ts'

export interface Score {
  readonly questions: number
  /** Those with a right file among the first three citations. */
  readonly right: number
  readonly unrelated: number
  /** The unrelated ones that got `unknown`. */
  readonly unknown: number
  readonly missed: readonly string[]
}

function npmDocs(): string {
  const bin = dirname(process.execPath)
  const homes = [
    join(process.env.npm_execpath ?? bin, '../..'),
    join(bin, '../lib/node_modules/npm'),
    join(bin, 'node_modules/npm'),
  ]
  const docs = homes.map((home) => join(home, 'docs/content')).find(existsSync)
  if (!docs) throw new Error("npm's documentation is not installed beside Node.")
  return docs
}

/** Copies, because an installed file may be a hard link or lie in the vault. */
function gather(): string {
  const dir = folder()
  const modules = packagePath('node_modules')
  cpSync(npmDocs(), join(dir, 'npm'), { recursive: true })
  mkdirSync(join(dir, 'readmes'))
  for (const name of readdirSync(modules).filter((each) => !/^[.@]/.test(each))) {
    const readme = readdirSync(join(modules, name)).find((file) => /^readme\.md$/i.test(file))
    if (readme) copyFileSync(join(modules, name, readme), join(dir, 'readmes', `${name}.md`))
  }
  return dir
}

async function ask(dir: string, text: string): Promise<Reply | undefined> {
  const scope = { name: 'quality', folders: [dir], personal: false, exclude: [] }
  let given: Reply | undefined
  await quoteBest({
    ...createFence(async () => scope, { ours: [], env: process.env }),
    question: async () => ({ text, earlier: [] }),
    reply: async (reply) => {
      given = reply
    },
  })
  return given
}

export async function score(questions: Questions): Promise<Score> {
  const dir = gather()
  const missed: string[] = []
  let right = 0
  let unknown = 0
  for (const body of ['npm', 'readmes'] as const) {
    for (const [question, ...labels] of questions[body]) {
      const cited =
        (await ask(join(dir, body), question))?.citations?.slice(0, 3).map(({ path }) => basename(path, '.md')) ?? []
      if (cited.some((name) => labels.includes(name))) right++
      else missed.push(`${question} (${cited.join(', ') || 'unknown'})`)
    }
    for (const question of questions.unrelated) {
      if ((await ask(join(dir, body), question))?.confidence === 'unknown') unknown++
      else missed.push(`${question} (answered from ${body})`)
    }
  }
  return {
    questions: questions.npm.length + questions.readmes.length,
    right,
    unrelated: 2 * questions.unrelated.length,
    unknown,
    missed,
  }
}
