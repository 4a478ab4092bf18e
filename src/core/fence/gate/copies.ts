// The names that editors, file managers and tools give to a copy of a file.
import { basename, dirname, join } from 'node:path'

const BACKUP =
  '[._-](?:bak|bck|bkp|backup|old|orig|original)|\\.(?:bk|rej|sav|saved?|autosave|te?mp|new|prev|copy|mine)'
const COPY = 'copy|copia|copie|kopie|cópia|another copy|otra copia|\\d+(?:st|nd|rd|th) copy|backup|old'
const EXTENSIONS = String.raw`((?:\.\w+)*)`

/** In each, the groups together spell the name of the original. */
const SHAPES = [
  // Emacs, Vim, Kate, gedit, JetBrains, LibreOffice, Office, macOS and `sed -i -e`.
  String.raw`(.+?)(?:\.~[\w.]+)?~+`,
  String.raw`#(.+)#|\.#(.+?)(?:\.[\d.]+)?|\.~lock\.(.+)#|~\$(.+)|\._(.+)|(.+)___jb_\w+___|(.+\.\w+)-e`,
  String.raw`\.(.+)\.(?:sw[a-p]|un~|kate-swp|icloud|tmp)`,
  String.raw`(.+)\.(?:sw[a-p]|crswap|kate-swp)`,
  // Backups by hand or by a tool, rotated logs, and the sides of a merge.
  String.raw`(.+)(?:${BACKUP})(?:[._-]?\d[\d._T-]*)?`,
  String.raw`(.+\.[a-z]\w*)[._-](?:r?\d[\d._T-]*|merge-(?:left|right)\.r\d+|working|dpkg-\w+|rpm\w+)`,
  String.raw`(.+?)[._](?:backup|base|local|remote)[._]\d+${EXTENSIONS}`,
  String.raw`(.+?)[._-](?:bak|backup|old|orig)(\.\w+)`,
  // File managers, browsers and programs that sync.
  String.raw`(.+?)(?: - | |_|-)(?:${COPY})(?: ?\d+| \(\d+\))?${EXTENSIONS}`,
  String.raw`(.+?) ?\((?:\d+|(?:${COPY})(?: \d+)?|[^()]*conflict[^()]*)\)${EXTENSIONS}`,
  String.raw`(.+?)\.sync-conflict-[\w-]+${EXTENSIONS}`,
  '(?:copy of|copia de|backup of) (.+)',
].map((shape) => new RegExp(`^(?:${shape})$`, 'is'))

/** Most names have none of the shapes, and one test says so. */
const ANY_SHAPE = new RegExp(SHAPES.map((shape) => shape.source).join('|'), 'is')

/** Some tools put this in place of the extension: `pay.bak` for `pay.md`. */
const REPLACED_EXTENSION = /^([^.]+)\.(?:bak|old|orig|tmp|wbk|xlk|asd)$/i

/** The paths that this one may be a copy of, whether or not they exist. `namesIn` lists a folder. */
export function originalsOf(path: string, namesIn: (folder: string) => readonly string[]): string[] {
  const name = basename(path)
  const folder = dirname(path)
  if (folder.endsWith('.ipynb_checkpoints')) return [join(dirname(folder), name.replace(/-checkpoint(?=\.|$)/, ''))]
  const stem = REPLACED_EXTENSION.exec(name)?.[1]
  if (!stem && !ANY_SHAPE.test(name)) return []
  const names = SHAPES.flatMap((shape) => shape.exec(name)?.slice(1).join('') ?? [])
  const siblings = stem ? namesIn(folder).filter((other) => other.startsWith(`${stem}.`)) : []
  // An original is always shorter or of no such shape, so following originals comes to an end.
  const others = siblings.filter((other) => !REPLACED_EXTENSION.test(other) && !ANY_SHAPE.test(other))
  return [...new Set([...names, ...others])].filter((each) => !/^\.\.?$/.test(each)).map((each) => join(folder, each))
}
