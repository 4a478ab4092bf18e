import * as fs from 'node:fs'
import { dirname, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'

export const isLink = (path: string): boolean =>
  fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false

/** Whole or not at all, with the old file's permissions, and through a link rather than over it. */
export function replaceFile(path: string, text: string): void {
  const exists = fs.existsSync(path)
  let target = path
  if (exists) target = fs.realpathSync(path)
  else if (isLink(path)) target = resolve(dirname(path), fs.readlinkSync(path))
  fs.mkdirSync(dirname(target), { recursive: true })
  writeFileAtomic.sync(target, text, exists ? {} : { mode: 0o600 })
}
