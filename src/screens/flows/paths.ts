// Typing a path.

import { readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { typedPath } from '../../core/api/sharing.ts'
import { attempt } from '../../core/errors.ts'
import { fold } from '../../core/text.ts'
import type { Completed } from '../editor/controls.tsx'

const isFolder = (path: string): boolean => Boolean(attempt(() => statSync(path))?.isDirectory())

/** Extends a path as far as the folders, or also the files, that it could mean agree. */
export function completePath(typed: string, env: NodeJS.ProcessEnv, kind: 'folder' | 'any'): Completed {
  const path = typedPath(typed, env)
  const [parent, start] = /(?:^|[/\\]|^~)$/.test(typed) ? [path, ''] : [dirname(path), basename(path)]
  const names = (attempt(() => readdirSync(parent)) ?? [])
    .filter((name) => (start ? fold(name).startsWith(fold(start)) : !name.startsWith('.')))
    .filter((name) => kind === 'any' || isFolder(join(parent, name)))
  const [first] = names
  if (!first) return { text: typed }
  if (names.length === 1) return { text: join(parent, first) + (isFolder(join(parent, first)) ? sep : '') }
  let common = first
  while (!names.every((name) => name.startsWith(common))) common = common.slice(0, -1)
  return { text: common.length > start.length ? join(parent, common) : typed, candidates: names }
}
