// What people mean by the names and patterns that they type.
import { posix, sep } from 'node:path'
import { normalize } from '../../unicode.ts'
import { escapeGlob } from './glob.ts'

const ASCII = /^[ -~]*$/

/** One spelling for names that look the same: either Unicode form, any kind of space, no invisible marks. */
export function asSeen(name: string): string {
  if (ASCII.test(name)) return name
  const visible = name.replace(/\p{Default_Ignorable_Code_Point}/gu, '')
  return normalize(visible.replace(/\p{Zs}/gu, ' ').replace(/[\u2010\u2011]/g, '-'))
}

/** The form in which a rule and a path are compared, when git's exactness is not wanted. */
export const loosely = (text: string): string => asSeen(text).toLowerCase()

export const withSlashes = (path: string): string => path.replaceAll(sep, '/')

/** `private\notes` is a path, while `\[` and `\#` are escapes. */
export const windowsToSlashes = (text: string): string => text.replace(/\\(?=[\p{L}\p{N}.*_]|$)/gu, '/')

export const unquoted = (text: string): string => text.replace(/^(["'`])(.*)\1$/, '$2')

/** A path that starts above the folder, such as `api/docs/drafts` for `/srv/api/docs`, as a pattern inside it. */
function inside(folder: string, path: string): string[] {
  const names = loosely(withSlashes(folder)).split('/').filter(Boolean)
  const typed = path.replace(/^\//, '')
  const starts = names.map((_, index) => `${names.slice(index).join('/')}/`)
  return starts
    .filter((start) => typed.startsWith(start) && typed !== start)
    .map((start) => typed.slice(start.length - 1))
}

/**
 * The patterns that one of our own rules may stand for, in the folder that it applies to. People write `./private`,
 * `private\notes`, `~/work/private` or `pages/[id]`, none of which matches that path in .gitignore syntax.
 */
export function meaningsOf(line: string, folder: string, home: string): string[] {
  const written = loosely(line).trim()
  const opens = written.startsWith('!')
  const path = posix.normalize(
    windowsToSlashes(unquoted(written.slice(opens ? 1 : 0).replace(/\s+#\s.*/, '')))
      .replace(/^~(?=\/)/, () => loosely(withSlashes(home)))
      .replace(/^\.\//, '/'),
  )
  // Reading a rule in more ways may close more, but must never open more.
  if (opens) return [`!${path}`]
  const paths = [path, ...inside(folder, path)]
  return [...new Set([written, ...paths, ...paths.filter((each) => each.includes('[')).map(escapeGlob)])]
}
