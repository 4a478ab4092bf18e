// The names that editors, file managers and tools give to a copy of a file.
import { basename, dirname, join } from 'node:path'

const BACKUP =
  '[._-](?:bak|bck|bkp|backup|old|orig|original)|\\.(?:bk|rej|sav|saved?|autosave|te?mp|new|prev|copy|mine|ori|part|crdownload|patch|diff)'
const COPY = 'copy|copia|copie|kopie|cópia|another copy|otra copia|\\d+(?:st|nd|rd|th) copy|backup|old'
const EXTENSIONS = String.raw`((?:\.\w+)*)`

/** In each, the groups together spell the name of the original. */
const SHAPES = [
  // Emacs, Vim, Kate, gedit, JetBrains, LibreOffice, Office, macOS and `sed -i -e`.
  String.raw`(.+?)(?:\.~[\w.]+)?~+`,
  String.raw`#(.+)#|\.#(.+?)(?:\.[\d.]+)?|\.~lock\.(.+)#|~\$(.+)|\._(.+)|(.+)___jb_\w+___|(.+\.\w+)-e`,
  String.raw`\.(.+)\.(?:sw[a-px]|un~|kate-swp|icloud|tmp)`,
  String.raw`(.+)\.(?:sw[a-px]|crswap|kate-swp)`,
  // What an interrupted write leaves, by rsync or under a temporary name, and a side that git sets apart in a merge.
  String.raw`\.(.+\.\w+)\.[a-z\d]{6}|(.+\.\w+)\.te?mp[._-][\w.-]+|(.+\.\w+)~[^~]+`,
  // Backups by hand or by a tool, rotated logs, and the sides of a merge.
  String.raw`(.+)(?:${BACKUP})(?:[._-]?\d[\d._T-]*)?`,
  String.raw`(.+\.[a-z]\w*)[._-](?:r?\d[\d._T-]*|merge-(?:left|right)\.r\d+|working|dpkg-\w+|rpm\w+)`,
  String.raw`(.+?)[._](?:backup|base|local|remote)[._]\d+${EXTENSIONS}`,
  String.raw`(.+?)[._-](?:bak|backup|old|orig)(\.\w+)`,
  String.raw`(.+\.\w+)\.(?:bak|backup|old|orig)\.\w+`,
  // Packed, or saved again by an editor that adds its own extension.
  String.raw`(.+\.\w+)\.(?:gz|bz2|xz|zst|zip|txt)`,
  // File managers, browsers and programs that sync. OneDrive adds the computer's name.
  String.raw`(.+?)(?: - | |_|-)(?:${COPY})(?: ?\d+| \(\d+\))?${EXTENSIONS}`,
  String.raw`(.+?) ?\((?:\d+|(?:${COPY})(?: \d+)?|[^()]*conflict[^()]*)\)${EXTENSIONS}`,
  String.raw`(.+?)-(?:desktop|laptop)-[a-z\d]{7,8}(?:-\d+)?${EXTENSIONS}`,
  String.raw`(.+?)\.sync-conflict-[\w-]+${EXTENSIONS}`,
  '(?:copy of|copia de|backup of) (.+)',
].map((shape) => new RegExp(`^(?:${shape})$`, 'is'))

/** Most names have none of the shapes, and one test says so. */
const ANY_SHAPE = new RegExp(SHAPES.map((shape) => shape.source).join('|'), 'is')

/** Some tools put this in place of the extension: `pay.bak` for `pay.md`. */
const REPLACED_EXTENSION = /^([^.]+)\.(?:bak|old|orig|tmp|wbk|xlk|asd)$/i

/** The Finder and iCloud add a bare number. So do people, so this counts only where the original lies beside it. */
const NUMBERED = new RegExp(`^(.+) [2-9]${EXTENSIONS}$`, 's')

/** A file's path, and those of all that its name says it is a copy of: `Copy of a.txt.bak` gives `a.txt` too. */
export function withOriginals(path: string): string[] {
  const paths = new Set([path])
  for (const each of paths) for (const original of originalsOf(each, () => [])) paths.add(original)
  return [...paths]
}

/** The paths that this one may be a copy of, whether or not they exist. `namesIn` lists a folder. */
export function originalsOf(path: string, namesIn: (folder: string) => readonly string[]): string[] {
  const name = basename(path)
  const folder = dirname(path)
  if (folder.endsWith('.ipynb_checkpoints')) return [join(dirname(folder), name.replace(/-checkpoint(?=\.|$)/, ''))]
  const stem = REPLACED_EXTENSION.exec(name)?.[1]
  const unnumbered = NUMBERED.exec(name)?.slice(1).join('')
  if (!stem && !unnumbered && !ANY_SHAPE.test(name)) return []
  const names = SHAPES.flatMap((shape) => shape.exec(name)?.slice(1).join('') ?? [])
  if (unnumbered && namesIn(folder).includes(unnumbered)) names.push(unnumbered)
  const siblings = stem ? namesIn(folder).filter((other) => other.startsWith(`${stem}.`)) : []
  // An original is always shorter or of no such shape, so following originals comes to an end.
  const others = siblings.filter((other) => !REPLACED_EXTENSION.test(other) && !ANY_SHAPE.test(other))
  return [...new Set([...names, ...others])].filter((each) => !/^\.\.?$/.test(each)).map((each) => join(folder, each))
}
