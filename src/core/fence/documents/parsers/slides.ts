import { Flow } from './flow.ts'
import { TextBudget } from './lines.ts'
import { isOn, type OfficeFile, partOfType } from './office.ts'

/** The lines of a slide or of its notes, or undefined if it is hidden. */
function linesOf(file: OfficeFile, path: string, budget: TextBudget): string[] | undefined {
  const flow = new Flow(budget, file.relationships(path))
  let isShown = true
  file.walk(path, {
    open(name, attributes, parent) {
      if (name === 'sld') isShown = isOn(attributes.show)
      // A field holds the slide's number or the date.
      return isShown && name !== 'fld' ? flow.open(name, attributes, parent) : 'skip'
    },
    close: (name) => flow.close(name),
    text: (text, parent) => flow.text(text, parent),
  })
  return isShown ? flow.lines : undefined
}

/** Each slide that is not hidden, under its number, with its speaker's notes. */
export function slidesText(file: OfficeFile): string {
  const budget = new TextBudget()
  const main = file.mainPart('ppt/presentation.xml')
  const related = file.relationships(main)
  const slides: string[] = []
  file.walk(main, {
    open(name, { rid = '' }) {
      const path = name === 'sldId' ? related.get(rid)?.target : undefined
      if (path) slides.push(budget.spend(path))
    },
  })
  const texts = slides.map((path, index) => {
    const lines = linesOf(file, path, budget)
    const notesPath = lines && partOfType(file.relationships(path), 'notesSlide')
    const notes = (notesPath && linesOf(file, notesPath, budget)) || []
    const all = [...(lines ?? []), ...(notes.length > 0 ? ['[Notes]', ...notes] : [])]
    return all.length > 0 ? `# Slide ${index + 1}\n\n${all.join('\n')}\n` : ''
  })
  return texts.join('\n')
}
