import { HOUR, MINUTE, SECOND } from '../../core/time.ts'

const two = (value: number): string => `${value}`.padStart(2, '0')
const clock = (date: Date): string => `${two(date.getHours())}:${two(date.getMinutes())}`
const day = (date: Date): string => `${two(date.getMonth() + 1)}-${two(date.getDate())}`

const startOfToday = (): number => new Date().setHours(0, 0, 0, 0)

/** For a list. An age would need redrawing while nothing happens. */
export function when(time: number): string {
  const date = new Date(time)
  const thisYear = date.getFullYear() === new Date().getFullYear()
  return thisYear ? `${day(date)} ${clock(date)}` : `${date.getFullYear()}-${day(date)}`
}

export function dateAndTime(time: number): string {
  const date = new Date(time)
  return time >= startOfToday() ? clock(date) : `${date.getFullYear()}-${day(date)} ${clock(date)}`
}

export function duration(span: number): string {
  if (span < SECOND) return '<1s'
  if (span < 2 * MINUTE) return `${Math.floor(span / SECOND)}s`
  return span < 2 * HOUR ? `${Math.floor(span / MINUTE)}min` : `${Math.floor(span / HOUR)}h`
}
