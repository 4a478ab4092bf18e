// ripgrep only ever suggests which files are worth opening, or numbers the lines of text that we hand it. Nothing that
// it prints is passed on.
import { spawn } from 'node:child_process'
import { BridgeError } from '../../errors.ts'
import { SECOND } from '../../time.ts'
import { isBinary, isDocument, isUnsupported, MAX_TEXT_BYTES } from '../documents/formats.ts'
import { STRAY_HINT } from '../documents/stray-lines.ts'
import type { Tree } from '../gate/walk.ts'

const TIME_LIMIT = 20 * SECOND
const COMMON = ['--no-config', '--ignore-case', '--color=never', '--no-messages', '--regex-size-limit=20M']
/** Windows allows 32 K characters in a command line. Folders past this are searched in vain, and dropped later. */
const MAX_GLOB_CHARACTERS = 12_000

interface Run {
  readonly cwd?: string
  readonly input?: string
  /** What ends a record of the output. */
  readonly separator: string
  readonly onRecord: (record: string) => void
}

/** Resolves to false if the pattern was refused. */
async function run(args: readonly string[], { cwd, input, separator, onRecord }: Run): Promise<boolean> {
  const { rgPath } = await import('@vscode/ripgrep')
  const child = spawn(rgPath, [...COMMON, ...args], {
    cwd,
    timeout: TIME_LIMIT,
    killSignal: 'SIGKILL',
    windowsHide: true,
  })
  let rest = ''
  let complained = false
  child.stdin.on('error', () => {}).end(input)
  child.stderr.on('data', () => {
    complained = true
  })
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const records = (rest + chunk).split(separator)
    rest = records.pop() ?? ''
    for (const record of records) onRecord(record)
  })
  await new Promise<void>((resolve, reject) => {
    child.on('error', () => reject(new BridgeError('bad_query', { problem: 'unavailable' })))
    child.on('close', (_code, signal) =>
      signal ? reject(new BridgeError('bad_query', { problem: 'too_slow' })) : resolve(),
    )
  })
  if (rest) onRecord(rest)
  return !complained
}

/** The kinds of file in this tree whose bytes are not their text. */
function opaqueExtensions({ files }: Tree): string[] {
  const extensions = new Set(files.map((path) => path.slice(path.lastIndexOf('.'))))
  return [...extensions].filter(
    (each) => /^\.\w+$/.test(each) && (isBinary(each) || isDocument(each) || isUnsupported(each)),
  )
}

function treeArguments(tree: Tree): string[] {
  let room = MAX_GLOB_CHARACTERS
  const globs = tree.closed
    .map(
      (path) => `--glob=!/${path.replace(/[^\w/.]/gu, (mark) => (/[\]!^\\]/.test(mark) ? `\\${mark}` : `[${mark}]`))}/`,
    )
    .filter((glob) => {
      room -= glob.length + 3
      return room > 0 && /^[ -~]*$/.test(glob) && !glob.includes('\\')
    })
  const opaque = opaqueExtensions(tree).map((extension) => `--type-add=opaque:*${extension}`)
  return [
    ...['--no-ignore', '--hidden', '--text', '--null', '--path-separator=/', `--max-filesize=${MAX_TEXT_BYTES}`],
    ...(opaque.length > 0 ? [...opaque, '--type-not=opaque'] : []),
    ...globs,
  ]
}

/** Calls back with each file's path below the tree, and its matches, one a line. */
export async function matchesIn(
  tree: Tree,
  pattern: string,
  onFile: (path: string, matches: string) => void,
): Promise<void> {
  const onRecord = (record: string): void => {
    const end = record.indexOf('\0')
    if (end > 0) onFile(record.slice(2, end), record.slice(end + 1))
  }
  const args = [...treeArguments(tree), '--only-matching', '--heading', '--no-line-number', `--regexp=${pattern}`, './']
  if (!(await run(args, { cwd: tree.raw, separator: '\n\n', onRecord })))
    throw new BridgeError('bad_query', { problem: 'too_long' })
}

export async function filesMatching(tree: Tree, patterns: readonly string[]): Promise<Set<string>> {
  const paths = new Set<string>()
  const args = [
    ...treeArguments(tree),
    '--files-with-matches',
    '--crlf',
    ...patterns.map((pattern) => `--regexp=${pattern}`),
    './',
  ]
  if (!(await run(args, { cwd: tree.raw, separator: '\0', onRecord: (path) => paths.add(path.slice(2)) }))) {
    throw new BridgeError('bad_query', { problem: 'regex' })
  }
  return paths
}

/** The files that are text through and through, and not too large to read. */
export async function plainFiles(tree: Tree): Promise<Set<string>> {
  const paths = new Set<string>()
  const args = [...treeArguments(tree), '--files-without-match', `--regexp=${STRAY_HINT}`, './']
  await run(args, { cwd: tree.raw, separator: '\0', onRecord: (path) => paths.add(path.slice(2)) })
  return paths
}

/** The first lines of a text that match, counted from 0, each with the byte at which its match starts. */
export async function linesMatching(
  input: string,
  pattern: string,
  limit: number,
): Promise<{ line: number; byte: number }[]> {
  const found: { line: number; byte: number }[] = []
  const onRecord = (record: string): void => {
    const [line = 1, column = 1] = record.split(':', 2).map((number) => Number(number) || 1)
    found.push({ line: line - 1, byte: column - 1 })
  }
  const args = [
    '--text',
    '--encoding=none',
    '--line-number',
    '--column',
    '--max-columns=1',
    `--max-count=${limit}`,
    `--regexp=${pattern}`,
    '-',
  ]
  if (!(await run(args, { input, separator: '\n', onRecord }))) throw new BridgeError('bad_query', { problem: 'regex' })
  return found
}
