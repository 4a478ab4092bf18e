import { DAY } from '../../time.ts'

const DAYS_IN = { day: 1, week: 7, month: 31, year: 366 }

/** `2026-01-31` or a part of it, which starts at local midnight, a full ISO time, or `2 weeks ago`. */
export function parseDate(typed: string): number | undefined {
  const text = typed.trim().toLowerCase()
  const [, count, unit] = /^(\d{1,4})[ .](day|week|month|year)s?(?:[ .]ago)?$/.exec(text) ?? []
  if (unit) return Date.now() - Number(count) * DAYS_IN[unit as keyof typeof DAYS_IN] * DAY
  const [, year, month = '1', day = '1', time] =
    /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[t ](.+))?)?)?$/.exec(text) ?? []
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`
  // JavaScript would take 31 February for a day in March.
  if (new Date(`${date}T00:00Z`).getUTCDate() !== Number(day)) return undefined
  const parsed = Date.parse(`${date}T${time?.toUpperCase().replace(' ', '') ?? '00:00'}`)
  return Number.isNaN(parsed) ? undefined : parsed
}
