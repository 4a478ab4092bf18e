// The owner's own editor and pager.

import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { wholeText } from '../../core/decode.ts'
import type { ExternalEditor } from '../dialogs/dialogs.ts'
import type { Context, Program } from '../stage.ts'

/** The variable is a line for a shell, such as `code --wait` or `"C:\Program Files\Vim\vim.exe"`. */
export function programOf(
  line: string,
  files: readonly string[],
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform = process.platform,
): Program {
  if (platform !== 'win32') return { command: '/bin/sh', args: ['-c', `${line} "$@"`, 'sh', ...files], env }
  const [command = '', ...args] = (line.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => word.replaceAll('"', ''))
  return { command, args: [...args, ...files], env }
}

/** Undefined if the owner has named none. */
export function editorOf({ home, lend }: Context): ExternalEditor | undefined {
  const editor = home.env.VISUAL || home.env.EDITOR
  if (!editor) return undefined
  return async (text) => {
    const folder = await mkdtemp(join(home.dir, 'draft-'))
    const file = join(folder, 'draft.md')
    try {
      await writeFile(file, text, { mode: 0o600 })
      if (!(await lend(programOf(editor, [file], home.env)))) return undefined
      return wholeText(await readFile(file))
        ?.replace(/\r\n?/g, '\n')
        .trimEnd()
    } finally {
      await rm(folder, { recursive: true, force: true })
    }
  }
}

/** False if the pager could not be run. */
export function openInPager({ home, lend }: Context, text: AsyncIterable<string>): Promise<boolean> {
  const pager = home.env.PAGER || (process.platform === 'win32' ? 'more' : 'less')
  // With -F, which git's users often set, less would end at once on a short text.
  const env = { ...home.env, LESS: `${home.env.LESS ?? ''} -+F` }
  return lend({ ...programOf(pager, [], env), input: text })
}
