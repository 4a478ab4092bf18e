/** The two halfwidth kana marks count as letters, but decompose into combining marks. */
const RUN_OF_MARKS = /[\p{M}\uff9e\uff9f]{32}/gu
const MAY_HOLD_MARKS = /[\u0300-\uffff]/

/**
 * `String.normalize` in linear time. That sorts each run of combining marks in quadratic time, so a run longer than
 * any language needs is normalised in pieces.
 */
export function normalize(text: string, form: 'NFC' | 'NFD' | 'NFKC' | 'NFKD' = 'NFC'): string {
  if (!MAY_HOLD_MARKS.test(text)) return text.normalize(form)
  let normal = ''
  let start = 0
  for (const { 0: run, index } of text.matchAll(RUN_OF_MARKS)) {
    normal += text.slice(start, index + run.length).normalize(form)
    start = index + run.length
  }
  return normal + text.slice(start).normalize(form)
}
