// What an Office file holds and does not show. No engine reads it, but it leaves with a file that the owner sends.
import { TextBudget } from './lines.ts'
import { OfficeFile, type XmlAttributes, type XmlVisitor } from './office.ts'

const HIDING_ATTRIBUTES = new Set(['hidden', 'state', 'show', 'style', 'formatCode'])
/** Each element that hides, and one that does not. */
const SHOWN_AS = new Map(Object.entries({ vanish: 'noProof', del: 'ins', moveFrom: 'moveTo', delText: 't' }))
const ASIDE = /(?:comment|header|footer|note)[^/]*\.xml$/i

const shown = (name: string): string => SHOWN_AS.get(name) ?? name

const withoutHiding = (attributes: XmlAttributes): XmlAttributes =>
  Object.fromEntries(Object.entries(attributes).filter(([name]) => !HIDING_ATTRIBUTES.has(name)))

/** Reads as if nothing in it were hidden or deleted, so that a hidden table keeps its columns. */
class RevealedFile extends OfficeFile {
  override walk(path: string | undefined, visitor: XmlVisitor): void {
    super.walk(path, {
      open: (name, attributes, parent) => visitor.open?.(shown(name), withoutHiding(attributes), shown(parent)),
      close: (name) => visitor.close?.(shown(name)),
      text: (text, parent) => visitor.text?.(text, shown(parent)),
    })
  }
}

/** Every comment, header, footer and note, whether or not anything refers to it. */
function asidesOf(file: OfficeFile): string {
  const budget = new TextBudget()
  let asides = ''
  for (const path of file.paths().filter((each) => ASIDE.test(each))) {
    file.walk(path, {
      text(text, parent) {
        if (parent === 't' || parent === 'text') asides += budget.spend(text)
      },
      close(name) {
        if (name === 'p' || name === 'text' || name === 'br') asides += budget.spend('\n')
      },
    })
  }
  return asides
}

export function textWithUnseen(bytes: Uint8Array, read: (file: OfficeFile) => string): string {
  const file = new RevealedFile(bytes)
  return `${read(file)}\n\n${asidesOf(file)}`
}
