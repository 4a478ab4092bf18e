// Secrets in a table: under a column's title, or beside a name in their row.
import { type Dialect, type Meaning, meaningOf, NAMES_SECRET } from './names.ts'
import { isCode, isGenerated, isSecretLiteral, type Span } from './values.ts'

export interface TableCell {
  readonly value: string
  readonly start: number
}

const TITLE = /^[^={}"]{0,120}$/
/** `echo $PWD` is a command, and names nothing. */
export const USES_VARIABLE = /\$\{?[a-z]/i
/** Beside one of these, "Password" is a column's title, not a row's. */
const USUAL_TITLE =
  /^(?:user ?(?:name)?|login|account|e-?mail|url|host|site|system|service|notes?|owner|type|description|meaning|usuario|benutzer)$/i
const VALUE_TITLE = /^(?:value|valor|wert|valeur|default(?: value)?)$/i
/** Under one of these, a row says what its name means. */
const DESCRIBING_TITLE = /^(?:type|tipo|description|descripción|meaning|required|owner|count)$/i
/** A heading and some notes may stand above the titles. */
const FIRST_ROWS = 10

function* masked(name: string, { value, start }: TableCell, meaning: Meaning): Generator<Span> {
  if (isSecretLiteral(name, value, meaning)) yield { kind: 'password', start, end: start + value.length }
}

/** Judges rows in order, and remembers the titles above them. */
export class TableJudge {
  readonly #secretColumns = new Map<number, { name: string; meaning: Meaning }>()
  #valueColumn = -1
  /** Its titles may be places or systems, such as staging and production, with a value for each in a row. */
  #mayLieSideways = false
  /** The number of titles, and the most cells that a row has filled since the last empty row. */
  #width = 0
  #fullest = 0
  #rows = 0

  constructor(private readonly dialect: Dialect) {}

  /** `isMarked` says that the format itself makes this row the titles. */
  *judge(row: readonly TableCell[], isMarked = false): Generator<Span> {
    const values = row.map((cell) => cell.value).filter(Boolean)
    const meanings = row.map(({ value }) =>
      NAMES_SECRET.test(value) && TITLE.test(value) && !USES_VARIABLE.test(value)
        ? meaningOf(value, this.dialect)
        : undefined,
    )
    // A table that opens with "Token" is about tokens, as a grammar's is.
    if (/^token$/i.test(values[0] ?? '') && isMarked) meanings[meanings.indexOf('secret')] = 'maybe'
    const mayBeTitles = values.length > 0 && values.every((value) => TITLE.test(value) && !isGenerated(value))
    const isUntitled = this.#secretColumns.size === 0 && this.#valueColumn < 0
    const isAlone = values.length === 1 && (row.length > 1 || this.dialect !== 'settings')
    const isTitles = isMarked || (mayBeTitles && isUntitled && !isAlone && values.length > this.#fullest)
    const isEarly = this.#rows++ < FIRST_ROWS
    this.#fullest = values.length === 0 ? 0 : Math.max(this.#fullest, values.length)

    const hasUsualTitle = mayBeTitles && values.some((value) => USUAL_TITLE.test(value) || VALUE_TITLE.test(value))
    const isPair = values.length === 2
    if (!isTitles) yield* this.#under(row)
    if (!isTitles && this.#mayLieSideways && this.#secretColumns.size === 0) yield* this.#along(row, meanings)
    // What is taken for titles may be the first pair of a table that has none.
    if (!isTitles || (isPair && !isMarked && !hasUsualTitle)) yield* this.#beside(row, meanings, isPair)

    if (isMarked) this.#secretColumns.clear()
    if (isTitles) {
      this.#valueColumn = row.findIndex(({ value }) => VALUE_TITLE.test(value))
      this.#mayLieSideways = this.#valueColumn < 0 && !values.slice(1).some((value) => DESCRIBING_TITLE.test(value))
    }
    // Another table may have begun. Its columns are masked as well, since nothing says that the first has ended.
    const namesColumn = meanings.lastIndexOf('secret') > row.findIndex((cell) => cell.value)
    const isData = values.some((value) => /^\d+[.:]\d/.test(value))
    const mayBegin =
      mayBeTitles && (hasUsualTitle ? meanings.includes('secret') : isUntitled && isEarly && namesColumn && !isData)
    if (isTitles || mayBegin) this.#takeTitles(row, meanings)
  }

  #takeTitles(row: readonly TableCell[], meanings: readonly (Meaning | undefined)[]): void {
    this.#width = row.length
    for (const [column, meaning] of meanings.entries())
      if (meaning) this.#secretColumns.set(column, { name: row[column]?.value ?? '', meaning })
  }

  *#under(row: readonly TableCell[]): Generator<Span> {
    // A separator that should have been quoted pushes the later cells to the right.
    const surplus = Math.max(0, row.findLastIndex((cell) => cell.value) + 1 - this.#width)
    let last: { name: string; meaning: Meaning; column: number } | undefined
    for (const [column, cell] of row.entries()) {
      const title = this.#secretColumns.get(column)
      if (title) last = { ...title, column }
      if (last && column - last.column <= surplus) yield* masked(last.name, cell, last.meaning)
    }
  }

  /** Every word in a row that opens with a secret's name. */
  *#along(row: readonly TableCell[], meanings: readonly (Meaning | undefined)[]): Generator<Span> {
    const first = row.findIndex((cell) => cell.value)
    const name = row[first]?.value ?? ''
    if (meanings[first] !== 'secret' || name.split(' ').length > 4 || /^token$/i.test(name)) return
    for (const cell of row.slice(first + 1))
      if (!/\s/.test(cell.value) && !isCode(cell.value, 'prose')) yield* masked(name, cell, 'secret')
  }

  *#beside(row: readonly TableCell[], meanings: readonly (Meaning | undefined)[], isPair: boolean): Generator<Span> {
    for (const [column, meaning] of meanings.entries()) {
      const name = row[column]?.value ?? ''
      if (!meaning || column === this.#valueColumn || name.split(' ').length > 4) continue
      const cell = row[this.#valueColumn] ?? row.slice(column + 1, column + 4).find(({ value }) => value)
      const isItsValue = isPair || this.#valueColumn >= 0 || name.endsWith(':')
      if (cell && !isCode(cell.value, 'settings')) yield* masked(name, cell, isItsValue ? meaning : 'maybe')
    }
  }
}
